#include "layout/color_map.h"

#include "util/intern.h"
#include "util/settings_file.h"
#include "util/stream.h"

struct entry {
    struct span name; /* Its `at` is NULL in an entry that is not in use. */
    struct color color;
};

struct rk_color_map {
    struct intern names;
    VEC(struct entry) entries; /* By the id of the name. */
};

static struct entry *entry_for(rk_color_map *map, struct span name)
{
    uint32_t id = intern_add(&map->names, name);
    return !map->names.failed && vec_extend(&map->entries, (size_t)id + 1) ? &map->entries.at[id]
                                                                           : NULL;
}

bool color_map_settle(rk_color_map *map, struct span name, struct color *color)
{
    struct entry *entry = entry_for(map, name);
    if (!entry)
        return false;
    if (!entry->name.at)
        *entry =
            (struct entry){intern_key(&map->names, (uint32_t)(entry - map->entries.at)), *color};
    *color = entry->color;
    return true;
}

static rk_status parse_map(rk_color_map *map, struct settings_file file, rk_error *error)
{
    for (struct span line; settings_next_line(&file, &line);) {
        /* The last arrow, since names have them too. */
        size_t arrow = span_find_last(line, "->");
        struct color color;
        if (arrow == SPAN_NOT_FOUND)
            return settings_locate(&file, fail_with(error, RK_ERROR_DATA, "not NAME->rgb(R,G,B)"),
                                   error);
        /* flamegraph.pl leaves such a name without its colour, and there is nothing to keep. */
        if (!color_parse(span_trim(span_from(line, arrow + 2)), &color))
            continue;
        if (!color_map_settle(map, span_head(line, arrow), &color))
            return fail_memory(error);
    }
    return RK_OK;
}

rk_status rk_color_map_parse(rk_color_map **map, const char *text, size_t size, const char *name,
                             rk_error *error)
{
    *map = calloc(1, sizeof **map);
    if (!*map)
        return fail_memory(error);
    rk_status status = parse_map(*map, (struct settings_file){{text, size}, name, 0}, error);
    if (status != RK_OK) {
        rk_color_map_free(*map);
        *map = NULL;
    }
    return status;
}

static int by_name(const void *a, const void *b)
{
    return span_compare(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

rk_status rk_color_map_write(const rk_color_map *map, FILE *out, rk_error *error)
{
    size_t count = map->entries.count;
    struct entry *sorted = array_new(count, sizeof *sorted);
    if (!sorted)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++)
        sorted[i] = map->entries.at[i];
    array_sort(sorted, count, sizeof *sorted, by_name);

    struct buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        struct span name = sorted[i].name;
        if (!name.at || span_contains(name, "\n") || span_contains(name, "\r"))
            continue;
        buffer_add(&text, name);
        buffer_add_text(&text, "->");
        buffer_add_color(&text, sorted[i].color);
        buffer_add_char(&text, '\n');
    }
    free(sorted);
    return write_and_free(&text, out, error);
}

void rk_color_map_free(rk_color_map *map)
{
    if (!map)
        return;
    intern_free(&map->names);
    vec_free(&map->entries);
    free(map);
}

rk_status rk_color_map_write_stream(const rk_color_map *map, rk_write_fn *write, void *context,
                                    rk_error *error)
{
    struct stream stream;
    TRY(stream_open(&stream, write, context, error));
    return stream_close(&stream, rk_color_map_write(map, stream.file, error), error);
}
