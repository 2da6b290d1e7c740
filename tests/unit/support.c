#include "support.h"

#include <dirent.h>

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in '%.2000s'", part, text);
}

rk_profile *read_bytes(struct span bytes, const rk_collapse_options *options)
{
    rk_profile *profile = NULL;
    assert_ok(rk_collapse_memory(&profile, bytes.at, bytes.size, "input", options, &error));
    return profile;
}

rk_profile *read_text(const char *text, const rk_collapse_options *options)
{
    return read_bytes(span_of(text), options);
}

struct buffer load_file(const char *path)
{
    struct buffer bytes = {0};
    buffer_printf(&bytes, "%s/%s", SOURCE_DIR, path);
    FILE *file = fopen(buffer_text(&bytes), "rb");
    assert_non_null(file);
    buffer_clear(&bytes);
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, file));)
        buffer_add(&bytes, (struct span){block, size});
    fclose(file);
    return bytes;
}

struct buffer exported(const rk_profile *profile, const rk_export_options *options)
{
    struct buffer bytes = {0};
    FILE *out = open_memstream(&bytes.at, &bytes.size);
    assert_ok(rk_export(profile, out, options, &error));
    fclose(out);
    bytes.capacity = bytes.size + 1;
    return bytes;
}

void assert_folded(const rk_profile *profile, const char *expected)
{
    struct buffer text = exported(profile, NULL);
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

void assert_reads_as(const char *text, const rk_collapse_options *options, const char *expected)
{
    rk_profile *profile = read_text(text, options);
    assert_folded(profile, expected);
    rk_profile_free(profile);
}

void assert_refused(const char *text, const rk_collapse_options *options, rk_status status,
                    const char *part_of_message)
{
    rk_profile *profile = NULL;
    rk_error error = {0};
    assert_int_equal(rk_collapse_memory(&profile, text, strlen(text), "input", options, &error),
                     status);
    assert_null(profile);
    assert_contains(error.message, part_of_message);
}

void assert_noted(const rk_profile *profile, const char *part_of_note)
{
    for (size_t i = 0; rk_profile_note(profile, i); i++)
        if (strstr(rk_profile_note(profile, i), part_of_note))
            return;
    const char *first = rk_profile_note(profile, 0);
    fail_msg("no note has '%s'; the first is '%s'", part_of_note, first ? first : "");
}

struct buffer rendered(const rk_profile *profile, const rk_layout_options *layout,
                       rk_image_format format)
{
    rk_tree *tree = NULL;
    rk_picture *picture = NULL;
    struct buffer bytes = {0};
    FILE *out = open_memstream(&bytes.at, &bytes.size);
    assert_ok(rk_tree_build(&tree, profile, NULL, &error));
    assert_ok(rk_layout(&picture, tree, layout, &error));
    assert_ok(
        rk_render(picture, out, &(rk_render_options){.version = 1, .format = format}, &error));
    fclose(out);
    rk_picture_free(picture);
    rk_tree_free(tree);
    bytes.capacity = bytes.size + 1;
    return bytes;
}

size_t for_each_file(const char *folder, void (*visit)(struct span bytes, const void *context),
                     const void *context)
{
    struct buffer path = {0};
    buffer_printf(&path, "%s/%s", SOURCE_DIR, folder);
    DIR *listing = opendir(buffer_text(&path));
    size_t count = 0;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.' || entry->d_type == DT_DIR ||
            span_ends(span_of(entry->d_name), ".expected"))
            continue;
        buffer_clear(&path);
        buffer_printf(&path, "%s/%s", folder, entry->d_name);
        struct buffer bytes = load_file(buffer_text(&path));
        visit(buffer_span(&bytes), context);
        buffer_free(&bytes);
        count++;
    }
    if (listing)
        closedir(listing);
    buffer_free(&path);
    return count;
}

uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    /* Knuth's linear congruential generator, of which only the high bits are good. */
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % bound;
}
