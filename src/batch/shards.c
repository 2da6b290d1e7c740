#include "batch/shards.h"

#include "pipeline/output.h"

#include <unistd.h>

rk_status leave_shard_list(const struct site *site, string_list *stems, rk_error *error)
{
    const struct settings *settings = site->settings;
    struct buffer text = {0};
    struct buffer path = {0};
    string_list_sort(stems);
    for (size_t i = 0; i < stems->count; i++)
        buffer_printf(&text, "%s\n", stems->at[i]);
    rk_status status = write_output(
        site_path(site, &path, SHARDS_FOLDER "/%d-of-%d", settings->shard, settings->shard_count),
        write_buffer, &text, error);
    buffer_free(&text);
    buffer_free(&path);
    return status;
}

/* The N that all the lists have in their names. */
static rk_status count_shards(const string_list *lists, const char *folder, uint64_t *count,
                              rk_error *error)
{
    *count = 0;
    for (size_t i = 0; i < lists->count; i++) {
        struct span name = span_of(lists->at[i]);
        uint64_t own = 0;
        if (!span_to_unsigned(span_from(name, span_find_last(name, "-") + 1), &own))
            continue;
        if (*count && own != *count)
            return fail_with(error, RK_ERROR_DATA,
                             "%s: it has shards of %ju and of %ju; remove the older ones", folder,
                             (uintmax_t)*count, (uintmax_t)own);
        *count = own;
    }
    return *count ? RK_OK : fail_with(error, RK_ERROR_DATA, "%s: no shard has finished", folder);
}

static rk_status add_shard(const char *path, string_list *stems, rk_error *error)
{
    if (access(path, F_OK) != 0)
        return fail_with(error, RK_ERROR_DATA, "%s: this shard has not finished", path);
    struct buffer text = {0};
    rk_status status = read_small_file(path, &text, error);
    for (struct span rest = buffer_span(&text); status == RK_OK && rest.size;)
        status = string_list_add(stems, span_take(&rest, '\n'), error);
    buffer_free(&text);
    return status;
}

rk_status gather_shards(const struct site *site, string_list *stems, rk_error *error)
{
    string_list lists = {0};
    struct buffer path = {0};
    uint64_t count = 0;
    const char *folder = site_path(site, &path, SHARDS_FOLDER);
    rk_status status = list_folder(folder, &lists, error);
    if (status == RK_OK)
        status = count_shards(&lists, folder, &count, error);
    for (uintmax_t shard = 1; status == RK_OK && shard <= count; shard++)
        status =
            add_shard(site_path(site, &path, SHARDS_FOLDER "/%ju-of-%ju", shard, (uintmax_t)count),
                      stems, error);
    string_list_free(&lists);
    buffer_free(&path);
    return status;
}
