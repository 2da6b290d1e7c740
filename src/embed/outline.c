#include "embed/outline.h"

/* For one path. */
struct extent {
    uint32_t size;  /* Of its subtree, in entries. 0 if it is unused. */
    uint32_t place; /* At first among its parent's descendants, and then its `entry`. */
};

/* Something to be put in the order of its key. */
struct keyed {
    uint32_t key;
    uint32_t id;
};

struct walk {
    struct outline *outline;
    const struct stacks *table;
    struct extent *extents;
    VEC(struct keyed) samples; /* Those that are drawn, each with its path and then its entry. */
};

/* Marks the names that are used, and counts the paths. A chart needs its samples of no weight. */
static bool choose_samples(struct walk *walk)
{
    struct outline *outline = walk->outline;
    const rk_profile *profile = outline->paths.profile;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        struct weights weights = profile_weights(profile, id);
        if (!profile->is_chart && !weights.weight && !weights.baseline)
            continue;
        stack_id path = paths_of_sample(&outline->paths, id);
        walk->extents[path].size = 1;
        outline->ranks[profile_join(profile, profile->samples.at[id].join).marker] = 1;
        if (!vec_push(&walk->samples, (struct keyed){path, id}))
            return false;
    }
    for (stack_id path = (stack_id)paths_count(&outline->paths) - 1; path > 0; path--) {
        if (walk->extents[path].size) {
            struct extent *parent = &walk->extents[stacks_parent(walk->table, path)];
            parent->size = MAX(parent->size, 1) + walk->extents[path].size;
            outline->ranks[paths_name_id(&outline->paths, path)] = 1;
        }
    }
    return true;
}

static int by_text(const void *a, const void *b)
{
    return span_compare(((const struct outline_name *)a)->text,
                        ((const struct outline_name *)b)->text);
}

static bool rank_names(struct outline *outline)
{
    const rk_profile *profile = outline->paths.profile;
    for (string_id id = 0; id < intern_count(&profile->symbols.strings); id++)
        if ((!id || outline->ranks[id]) &&
            !vec_push(&outline->names, (struct outline_name){profile_string(profile, id), id}))
            return false;
    vec_sort(&outline->names, by_text);
    for (uint32_t rank = 0; rank < outline->names.count; rank++)
        outline->ranks[outline->names.at[rank].id] = rank;
    return true;
}

static uint32_t frame_of(const struct walk *walk, stack_id path)
{
    return walk->outline->ranks[paths_name_id(&walk->outline->paths, path)] * 2 +
           frame_is_guessed(stacks_leaf(walk->table, path));
}

static bool has_siblings(const struct walk *walk, stack_id path)
{
    uint32_t size = walk->extents[path].size;
    return size && size + 1 != walk->extents[stacks_parent(walk->table, path)].size;
}

/* Siblings take their places in the order of their frames. One sort serves all families, and is
 * much faster than a walk, which would wait for memory at every branch. */
static bool place_siblings(struct walk *walk)
{
    VEC(struct keyed) siblings = {0};
    struct groups by_frame = {0};
    uint32_t *taken = array_new(walk->table->entries.count, sizeof *taken);
    bool has_memory = taken;
    for (stack_id path = 1; has_memory && path < walk->table->entries.count; path++)
        if (has_siblings(walk, path))
            has_memory = vec_push(&siblings, (struct keyed){frame_of(walk, path), path});
    size_t frames = walk->outline->names.count * 2;
    has_memory =
        has_memory && groups_init(&by_frame, KEYS_OF(&siblings, struct keyed, key, frames));
    for (size_t i = 0; has_memory && i < siblings.count; i++) {
        stack_id path = siblings.at[by_frame.ids[i]].id;
        uint32_t *in_parent = &taken[stacks_parent(walk->table, path)];
        walk->extents[path].place = *in_parent;
        *in_parent += walk->extents[path].size;
    }
    groups_free(&by_frame);
    vec_free(&siblings);
    free(taken);
    return has_memory;
}

static bool list_entries(struct walk *walk)
{
    struct outline *outline = walk->outline;
    if (!vec_extend(&outline->entries, MAX(walk->extents[EMPTY_STACK].size, 1) - 1))
        return false;
    for (stack_id path = 1; path < walk->table->entries.count; path++) {
        if (!walk->extents[path].size)
            continue;
        uint32_t parent = walk->extents[stacks_parent(walk->table, path)].place;
        uint32_t depth = parent ? outline->entries.at[parent - 1].depth + 1 : 1;
        uint32_t place = walk->extents[path].place += parent + 1;
        outline->entries.at[place - 1] = (struct outline_entry){depth, frame_of(walk, path)};
    }
    return true;
}

int outline_compare_samples(const void *first, const void *second)
{
    const struct outline_sample *a = first;
    const struct outline_sample *b = second;
    const uint32_t keys[][2] = {
        {a->entry, b->entry},
        {a->context, b->context},
        {a->is_truncated, b->is_truncated},
        {a->is_joined, b->is_joined},
        {a->marker, b->marker},
        {a->overlap, b->overlap},
        {a->confidence, b->confidence},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return COMPARE(keys[i][0], keys[i][1]);
    return 0;
}

static struct outline_sample describe(const struct outline *outline, struct keyed placed)
{
    const rk_profile *profile = outline->paths.profile;
    struct sample sample = profile->samples.at[placed.id];
    struct join join = profile_join(profile, sample.join);
    return (struct outline_sample){.entry = placed.key,
                                   .context = sample.context,
                                   .is_truncated = sample.is_truncated,
                                   .is_joined = sample.join != 0,
                                   .marker = outline->ranks[join.marker],
                                   .overlap = join.overlap,
                                   .confidence = join.confidence,
                                   .id = placed.id};
}

static bool list_samples(struct walk *walk)
{
    struct outline *outline = walk->outline;
    size_t count = walk->samples.count;
    size_t entries = outline->entries.count + 1;
    for (size_t i = 0; i < count; i++)
        walk->samples.at[i].key = walk->extents[walk->samples.at[i].key].place;
    struct groups by_entry;
    bool has_memory = groups_init(&by_entry, KEYS_OF(&walk->samples, struct keyed, key, entries)) &&
                      vec_extend(&outline->samples, count);
    for (size_t i = 0; has_memory && i < count; i++)
        outline->samples.at[i] = describe(outline, walk->samples.at[by_entry.ids[i]]);
    for (size_t entry = 0; has_memory && count && entry < entries; entry++)
        array_sort(outline->samples.at + by_entry.starts[entry],
                   by_entry.starts[entry + 1] - by_entry.starts[entry], sizeof *outline->samples.at,
                   outline_compare_samples);
    groups_free(&by_entry);
    return has_memory;
}

bool outline_init(struct outline *outline, const rk_profile *profile)
{
    *outline = (struct outline){0};
    bool has_memory = paths_init(&outline->paths, profile, true);
    struct walk walk = {.outline = outline, .table = outline->paths.table};
    outline->ranks = array_new(intern_count(&profile->symbols.strings), sizeof *outline->ranks);
    walk.extents = array_new(paths_count(&outline->paths), sizeof *walk.extents);
    has_memory = has_memory && outline->ranks && walk.extents && choose_samples(&walk) &&
                 rank_names(outline) && place_siblings(&walk) && list_entries(&walk) &&
                 list_samples(&walk);
    free(walk.extents);
    vec_free(&walk.samples);
    return has_memory;
}

void outline_free(struct outline *outline)
{
    paths_free(&outline->paths);
    vec_free(&outline->names);
    free(outline->ranks);
    vec_free(&outline->entries);
    vec_free(&outline->samples);
}
