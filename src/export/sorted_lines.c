/* One line for each distinct stack, in the bytewise order of the stacks' text.
 *
 * That is not quite the order of a walk by name: "read2" sorts between "read" and "read;copy". So a
 * path's own line and the lines below it are sorted among its siblings as two items. */
#include "export/lines.h"

struct item {
    struct span name;
    stack_id path;
    uint32_t is_subtree;
    size_t prefix_size; /* Of its callers' text. */
};

struct walk {
    struct lines *lines;
    struct groups children;
    int64_t *counts;        /* For each path, one for each column. */
    VEC(struct item) items; /* Still to be written, with the next on top. */
    struct buffer text;
};

static int compare_last_first(const void *first, const void *second)
{
    const struct item *a = second;
    const struct item *b = first;
    int order =
        span_compare_followed(a->name, a->is_subtree ? ';' : -1, b->name, b->is_subtree ? ';' : -1);
    return order ? order : COMPARE(a->path, b->path);
}

static const int64_t *counts_of(const struct walk *walk, stack_id path)
{
    return &walk->counts[path * walk->lines->column_count];
}

static bool has_line(const struct walk *walk, stack_id path)
{
    for (size_t i = 0; i < walk->lines->column_count; i++)
        if (counts_of(walk, path)[i])
            return true;
    return false;
}

static bool push_children(struct walk *walk, stack_id parent)
{
    const uint32_t *starts = walk->children.starts;
    size_t first = walk->items.count;
    if (!vec_reserve(&walk->items, first + 2 * (size_t)(starts[parent + 1] - starts[parent]) + 1))
        return false;
    /* Siblings lie far apart, so all are requested before the first is read. */
    for (uint32_t i = starts[parent] + 1; i < starts[parent + 1]; i++) {
        stack_id path = walk->children.ids[i];
        __builtin_prefetch(&walk->lines->paths.table->entries.at[path]);
        __builtin_prefetch(&starts[path]);
        __builtin_prefetch(counts_of(walk, path));
    }
    for (uint32_t i = starts[parent]; i < starts[parent + 1]; i++) {
        stack_id path = walk->children.ids[i];
        struct span name = walk->lines->names[paths_name_id(&walk->lines->paths, path)];
        __builtin_prefetch(&walk->children.ids[starts[path]]);
        if (starts[path] != starts[path + 1])
            walk->items.at[walk->items.count++] = (struct item){name, path, true, walk->text.size};
        if (has_line(walk, path))
            walk->items.at[walk->items.count++] = (struct item){name, path, false, walk->text.size};
    }
    array_sort(walk->items.at + first, walk->items.count - first, sizeof(struct item),
               compare_last_first);
    return true;
}

static bool write_items(struct walk *walk)
{
    bool has_memory = push_children(walk, EMPTY_STACK);
    while (has_memory && walk->items.count && !walk->lines->has_stopped) {
        struct item item = walk->items.at[--walk->items.count];
        walk->text.size = item.prefix_size;
        buffer_add(&walk->text, item.name);
        if (item.is_subtree) {
            buffer_add_char(&walk->text, ';');
            has_memory = push_children(walk, item.path);
        } else {
            lines_write(walk->lines, buffer_span(&walk->text), counts_of(walk, item.path));
        }
    }
    return has_memory && !walk->text.failed;
}

static void sum_counts(const struct walk *walk)
{
    const struct lines *lines = walk->lines;
    for (size_t i = 0; i < lines->column_count; i++) {
        const int64_vec *values = &lines->columns[i]->values;
        for (sample_id id = 0; id < values->count; id++)
            walk->counts[paths_of_sample(&lines->paths, id) * lines->column_count + i] +=
                values->at[id];
    }
}

void write_sorted_lines(struct lines *lines)
{
    struct walk walk = {.lines = lines};
    walk.counts = array_new(paths_count(&lines->paths), lines->column_count * sizeof(int64_t));
    lines->failed |= !walk.counts || !group_children(&walk.children, lines->paths.table);
    if (!lines->failed) {
        sum_counts(&walk);
        lines->failed |= !write_items(&walk);
    }
    groups_free(&walk.children);
    free(walk.counts);
    vec_free(&walk.items);
    buffer_free(&walk.text);
}
