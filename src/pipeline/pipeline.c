#include "pipeline/pipeline.h"

#include "pipeline/output.h"
#include "pipeline/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define COLOR_MAP_PATH "palette.map"

void print_note(const struct settings *settings, const char *note)
{
    if (note && !settings->is_quiet)
        fprintf(stderr, "rekindle: %s\n", note);
}

static void show_reading(void *progress, uint64_t bytes)
{
    progress_show(progress, bytes, "reading");
}

static rk_status read_profile(rk_profile **profile, const struct settings *settings,
                              const char *path, rk_error *error)
{
    struct stat about;
    bool has_size = stat(path, &about) == 0 && S_ISREG(about.st_mode);
    struct progress progress;
    progress_init(&progress, settings->is_quiet, has_size ? (uint64_t)about.st_size : 0);
    rk_collapse_options options = settings->collapse;
    options.progress = show_reading;
    options.progress_context = &progress;
    rk_status status = rk_collapse_file(profile, path, &options, error);
    progress_clear(&progress);
    return status;
}

rk_status absorb_profile(rk_profile **sum, rk_profile *profile, const char *name, rk_error *error)
{
    if (!*sum) {
        *sum = profile;
        return RK_OK;
    }
    rk_status status = error_locate(error, rk_profile_merge(*sum, profile, error), name);
    rk_profile_free(profile);
    return status;
}

/* An empty file among others adds nothing, and is only noted. flamegraph.pl joins its files into
 * one text, so there a file of damaged lines is no worse. */
static rk_status add_profile(rk_profile **sum, const struct settings *settings, const char *path,
                             bool is_last, bool *is_mixed, rk_error *error)
{
    rk_profile *profile = NULL;
    rk_status status = read_profile(&profile, settings, path, error);
    bool adds_nothing =
        status == RK_ERROR_EMPTY ||
        (status == RK_ERROR_DATA && settings->layout.classic && !settings->collapse.strict);
    if (adds_nothing && (*sum || !is_last)) {
        print_note(settings, error->message);
        return RK_OK;
    }
    TRY(status);
    *is_mixed |= *sum && rk_profile_is_differential(*sum) != rk_profile_is_differential(profile);
    return absorb_profile(sum, profile, path, error);
}

static bool can_be_read_again(const char *path)
{
    struct stat about;
    return !is_standard_stream(path) && stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

static rk_status read_all(rk_profile **profile, const struct settings *settings, char *const *paths,
                          size_t count, bool *is_mixed, rk_error *error)
{
    *profile = NULL;
    rk_status status = count ? RK_OK : read_profile(profile, settings, "-", error);
    for (size_t i = 0; status == RK_OK && i < count; i++)
        status = add_profile(profile, settings, paths[i], i + 1 == count, is_mixed, error);
    if (status != RK_OK) {
        rk_profile_free(*profile);
        *profile = NULL;
    }
    return status;
}

rk_status read_profiles(rk_profile **profile, const struct settings *settings, char *const *paths,
                        size_t count, rk_error *error)
{
    bool is_mixed = false;
    rk_status status = read_all(profile, settings, paths, count, &is_mixed, error);
    for (size_t i = 0; i < count; i++)
        is_mixed &= can_be_read_again(paths[i]);
    if (status != RK_ERROR_DATA || !is_mixed || settings->collapse.counts)
        return status;
    /* Folded text is a differential only if every line of every file has two counts. */
    struct settings again = *settings;
    again.collapse.counts = 1;
    return read_all(profile, &again, paths, count, &is_mixed, error);
}

struct repair {
    rk_profile *profile;
    rk_guess_options options;
};

static rk_status repair_and_report(FILE *out, const void *context, rk_error *error)
{
    struct repair repair = *(const struct repair *)context;
    repair.options.report = out;
    return rk_guess(repair.profile, &repair.options, error);
}

rk_status refine_profile(rk_profile *profile, const struct settings *settings, rk_error *error)
{
    struct repair repair = {profile, settings->guess};
    if (settings->repair_report)
        TRY(write_output(settings->repair_report, repair_and_report, &repair, error));
    else
        TRY(rk_guess(profile, &settings->guess, error));
    return rk_filter(profile, &settings->filter, error);
}

static rk_status fail_unknown_palette(const char *name, rk_error *error)
{
    struct buffer names = {0};
    for (size_t i = 0; rk_palette_name(i); i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", rk_palette_name(i));
    error_set(error, RK_ERROR_ARGUMENT, "no palette is called '%s'; there are %s", name,
              buffer_text(&names));
    buffer_free(&names);
    return RK_ERROR_ARGUMENT;
}

static rk_status load_palette(struct style *style, const struct settings *settings, rk_error *error)
{
    const char *name = settings->colors;
    rk_status status = rk_palette_builtin(&style->palette, name, error);
    if (status != RK_ERROR_ARGUMENT)
        return status;
    if (strpbrk(name, "/.") || access(name, F_OK) == 0) {
        TRY(read_small_file(name, &style->sources, error));
        return rk_palette_parse(&style->palette, style->sources.at, style->sources.size, name,
                                error);
    }
    status = fail_unknown_palette(name, error);
    if (!settings->layout.classic)
        return status;
    print_note(settings, error->message);
    return RK_OK;
}

rk_status style_init(struct style *style, const struct settings *settings, rk_error *error)
{
    *style = (struct style){0};
    if (settings->colors)
        TRY(load_palette(style, settings, error));
    if (!settings->nameattr)
        return RK_OK;
    size_t start = style->sources.size;
    TRY(read_small_file(settings->nameattr, &style->sources, error));
    struct span text = span_from(buffer_span(&style->sources), start);
    TRY(rk_attributes_parse(&style->attributes, text.at, text.size, settings->nameattr, error));
    print_note(settings, rk_attributes_warning(style->attributes));
    return RK_OK;
}

void style_free(struct style *style)
{
    rk_palette_free(style->palette);
    rk_attributes_free(style->attributes);
    buffer_free(&style->sources);
}

static rk_status write_color_map(FILE *out, const void *map, rk_error *error)
{
    return rk_color_map_write(map, out, error);
}

/* Runs that share a folder take turns, so that none loses another's colours. The lock is on the
 * folder, since the map itself is replaced. */
static rk_status lay_out_with_color_map(rk_picture **picture, const rk_tree *tree,
                                        rk_layout_options layout, rk_error *error)
{
    struct buffer text = {0};
    int folder = open(".", O_RDONLY | O_CLOEXEC);
    rk_status status = folder >= 0 && flock(folder, LOCK_EX) == 0
                           ? RK_OK
                           : fail_errno(error, "cannot lock the folder of " COLOR_MAP_PATH);
    if (status == RK_OK && access(COLOR_MAP_PATH, F_OK) == 0)
        status = read_small_file(COLOR_MAP_PATH, &text, error);
    if (status == RK_OK)
        status = rk_color_map_parse(&layout.color_map, text.at, text.size, COLOR_MAP_PATH, error);
    if (status == RK_OK)
        status = rk_layout(picture, tree, &layout, error);
    if (status == RK_OK)
        status = write_output(COLOR_MAP_PATH, write_color_map, layout.color_map, error);
    if (folder >= 0)
        close(folder);
    rk_color_map_free(layout.color_map);
    buffer_free(&text);
    return status;
}

rk_status draw_profile(rk_picture **picture, const rk_profile *profile,
                       const struct settings *settings, const struct style *style,
                       rk_layout_options layout, rk_error *error)
{
    rk_tree *tree = NULL;
    *picture = NULL;
    layout.palette = style->palette;
    layout.attributes = style->attributes;
    TRY(rk_tree_build(&tree, profile, &settings->tree, error));
    rk_status status = settings->keeps_colors ? lay_out_with_color_map(picture, tree, layout, error)
                                              : rk_layout(picture, tree, &layout, error);
    rk_tree_free(tree);
    return status;
}

struct image {
    const rk_picture *picture;
    rk_render_options options;
};

static rk_status render_image(FILE *out, const void *context, rk_error *error)
{
    const struct image *image = context;
    return rk_render(image->picture, out, &image->options, error);
}

rk_status write_image(const char *path, const rk_picture *picture, rk_render_options options,
                      rk_error *error)
{
    return write_output(path, render_image, &(struct image){picture, options}, error);
}
