#include "batch/colors.h"

#include "pipeline/output.h"
#include "util/intern.h"

#include <unistd.h>

/* Shards may share the folder, and each draws its own pictures. */
static const char *copy_path(const struct site *site, struct buffer *path)
{
    return site_path(site, path, RECORDS_FOLDER "/palette-%d-of-%d", site->settings->shard,
                     site->settings->shard_count);
}

static bool has_every_line(struct span text, struct span wanted)
{
    struct intern lines = {0};
    while (text.size)
        intern_add(&lines, span_take(&text, '\n'));
    bool has_all = true;
    while (has_all && wanted.size)
        has_all = intern_find(&lines, span_take(&wanted, '\n')) != 0;
    intern_free(&lines);
    return has_all;
}

rk_status check_colors(struct site *site, rk_error *error)
{
    if (!site->settings->keeps_colors)
        return RK_OK;
    struct buffer path = {0};
    struct buffer copy = {0};
    struct buffer map = {0};
    const char *place = copy_path(site, &path);
    site->has_stale_colors = read_small_file(place, &copy, NULL) != RK_OK ||
                             read_small_file(COLOR_MAP_PATH, &map, NULL) != RK_OK ||
                             !has_every_line(buffer_span(&map), buffer_span(&copy));
    /* If this run is killed, the next must not trust the mixture that it leaves. */
    if (site->has_stale_colors)
        unlink(place);
    rk_status status = path.failed ? fail_memory(error) : RK_OK;
    buffer_free(&path);
    buffer_free(&copy);
    buffer_free(&map);
    return status;
}

rk_status remember_colors(const struct site *site, rk_error *error)
{
    if (!site->settings->keeps_colors || access(COLOR_MAP_PATH, F_OK) != 0)
        return RK_OK;
    struct buffer path = {0};
    struct buffer map = {0};
    rk_status status = read_small_file(COLOR_MAP_PATH, &map, error);
    if (status == RK_OK)
        status = write_output(copy_path(site, &path), write_buffer, &map, error);
    buffer_free(&path);
    buffer_free(&map);
    return status;
}
