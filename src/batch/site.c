#include "batch/site.h"

#include "pipeline/output.h"
#include "util/index.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

const char *site_path(const struct site *site, struct buffer *path, const char *format, ...)
{
    buffer_clear(path);
    buffer_printf(path, "%s/", site->settings->output);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(path, format, arguments);
    va_end(arguments);
    /* No file has an empty name, so a path that did not fit fails where it is used. */
    return path->failed ? "" : buffer_text(path);
}

static rk_status add_target(struct site *site, struct span name, rk_error *error)
{
    const struct target *target = NULL;
    TRY(target_named(&target, span_trim(name), TARGET_IMAGE, error));
    for (size_t i = 0; i < site->target_count; i++)
        if (site->targets[i] == target)
            return RK_OK;
    site->targets[site->target_count++] = target;
    if (!site->embedding_target && site->settings->embeds && target_can_embed(target))
        site->embedding_target = target;
    return RK_OK;
}

static rk_status choose_targets(struct site *site, rk_error *error)
{
    const struct settings *settings = site->settings;
    struct span names = span_of(settings->to ? settings->to : "svg");
    do
        TRY(add_target(site, span_take(&names, ','), error));
    while (names.size);
    if (settings->merges && !settings->embeds)
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "--merge reads the profiles inside the pictures, so not with --no-embed");
    return settings->merges && !site->embedding_target ? add_target(site, SPAN("svg"), error)
                                                       : RK_OK;
}

static rk_status make_folders(const struct site *site, rk_error *error)
{
    static const char *const folders[] = {GRAPHS_FOLDER "/", RECORDS_FOLDER "/", SHARDS_FOLDER "/"};
    struct buffer path = {0};
    rk_status status = RK_OK;
    size_t count = COUNT_OF(folders) - !site->settings->shard_count;
    for (size_t i = 0; status == RK_OK && i < count; i++) {
        site_path(site, &path, "%s", folders[i]);
        for (size_t end = 1; status == RK_OK && end < path.size; end++) {
            if (path.at[end] != '/')
                continue;
            path.at[end] = '\0';
            if (mkdir(path.at, S_IRWXU | S_IRWXG | S_IRWXO) != 0 && errno != EEXIST)
                status = fail_errno(error, path.at);
            path.at[end] = '/';
        }
    }
    status = path.failed ? fail_memory(error) : status;
    buffer_free(&path);
    return status;
}

static void add_to_fingerprint(struct site *site, struct span bytes)
{
    site->fingerprint = XXH3_64bits_withSeed(bytes.at, bytes.size, site->fingerprint);
}

static rk_status load_baseline(struct site *site, rk_error *error)
{
    const char *path = site->settings->baseline;
    rk_collapse_options options = site->settings->collapse;
    options.keep_guesses = options.keep_order = false;
    TRY(rk_collapse_file(&site->baseline, path, &options, error));
    struct buffer stacks = {0};
    FILE *out = open_memstream(&stacks.at, &stacks.size);
    if (!out)
        return fail_memory(error);
    rk_status status =
        rk_export(site->baseline, out, &(rk_export_options){.version = 1, .headers = true}, error);
    fclose(out);
    add_to_fingerprint(site, buffer_span(&stacks));
    buffer_free(&stacks);
    return status;
}

rk_status site_init(struct site *site, const struct settings *settings, rk_error *error)
{
    *site = (struct site){.settings = settings};
    TRY(choose_targets(site, error));
    TRY(style_init(&site->style, settings, error));
    add_to_fingerprint(site, span_of(rk_version()));
    add_to_fingerprint(site, buffer_span(&settings->fingerprint));
    add_to_fingerprint(site, buffer_span(&site->style.sources));
    for (size_t i = 0; i < site->target_count; i++)
        add_to_fingerprint(site, span_of(site->targets[i]->name));
    if (settings->baseline)
        TRY(load_baseline(site, error));
    return make_folders(site, error);
}

void site_free(struct site *site)
{
    style_free(&site->style);
    rk_profile_free(site->baseline);
}

static rk_status write_graph(const struct site *site, const rk_picture *picture,
                             rk_render_options options, const char *stem, const char *ending,
                             struct buffer *files, rk_error *error)
{
    struct buffer path = {0};
    rk_status status = write_image(site_path(site, &path, GRAPHS_FOLDER "/%s.%s", stem, ending),
                                   picture, options, error);
    buffer_printf(files, GRAPHS_FOLDER "/%s.%s ", stem, ending);
    buffer_free(&path);
    return status;
}

rk_status site_draw(const struct site *site, const rk_profile *profile, const char *stem,
                    const char *title, struct buffer *files, rk_error *error)
{
    const struct settings *settings = site->settings;
    rk_layout_options layout = settings->layout;
    layout.embed = site->embedding_target ? profile : NULL;
    if (!layout.title)
        layout.title = title;
    else if (!layout.subtitle)
        layout.subtitle = title;

    rk_picture *picture = NULL;
    rk_render_options options = settings->render;
    rk_status status = draw_profile(&picture, profile, settings, &site->style, layout, error);
    for (size_t i = 0; status == RK_OK && i < site->target_count; i++) {
        options.format = (rk_image_format)site->targets[i]->format;
        status = write_graph(site, picture, options, stem, site->targets[i]->name, files, error);
    }
    options =
        (rk_render_options){.version = options.version, .format = RK_IMAGE_PNG, .thumbnail = true};
    if (status == RK_OK)
        status = write_graph(site, picture, options, stem, THUMBNAIL_ENDING, files, error);
    rk_picture_free(picture);
    return status;
}

void site_sweep(const struct site *site)
{
    static const char *const folders[] = {".", GRAPHS_FOLDER, RECORDS_FOLDER, SHARDS_FOLDER};
    struct buffer path = {0};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        string_list names = {0};
        list_folder(site_path(site, &path, "%s", folders[i]), &names, NULL);
        for (size_t name = 0; name < names.count; name++)
            if (span_ends(span_of(names.at[name]), PARTIAL_SUFFIX))
                unlink(site_path(site, &path, "%s/%s", folders[i], names.at[name]));
        string_list_free(&names);
    }
    buffer_free(&path);
}
