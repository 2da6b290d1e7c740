#include "embed/outline.h"

struct pending {
    stack_id path;
    struct outline_entry entry;
};

struct walk {
    struct outline *outline;
    uint32_t *places; /* For each path: 0 if it is unused, and in the end its `entry`. */
    struct children children;
    VEC(struct pending) pending;
};

static bool add_sample(struct walk *walk, sample_id id)
{
    struct outline *outline = walk->outline;
    const rk_profile *profile = outline->paths.profile;
    struct sample sample = profile->samples.at[id];
    struct join join = profile_join(profile, sample.join);
    stack_id path = paths_of_stack(&outline->paths, sample.stack);
    walk->places[path] = outline->ranks[join.marker] = 1;
    /* For now with the ids that places and ranks will replace. */
    return vec_push(&outline->samples,
                    (struct outline_sample){path, sample.context, sample.is_cut, sample.join != 0,
                                            join.marker, join.overlap, join.confidence, id});
}

/* Marks the paths and names that are used. A chart needs its samples of no weight too. */
static bool choose_samples(struct walk *walk)
{
    struct outline *outline = walk->outline;
    const rk_profile *profile = outline->paths.profile;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        struct weights weights = profile_weights(profile, id);
        if ((profile->is_chart || weights.weight || weights.baseline) && !add_sample(walk, id))
            return false;
    }
    for (stack_id path = (stack_id)paths_count(&outline->paths) - 1; path > 0; path--) {
        if (walk->places[path]) {
            walk->places[stacks_parent(outline->paths.table, path)] = 1;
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

static int last_frame_first(const void *a, const void *b)
{
    return COMPARE(((const struct pending *)b)->entry.frame,
                   ((const struct pending *)a)->entry.frame);
}

static bool push_children(struct walk *walk, stack_id parent, uint32_t depth)
{
    const struct paths *paths = &walk->outline->paths;
    size_t first = walk->pending.count;
    for (uint32_t i = walk->children.starts[parent]; i < walk->children.starts[parent + 1]; i++) {
        stack_id path = walk->children.ids[i];
        uint32_t frame = walk->outline->ranks[paths_name_id(paths, path)] * 2 +
                         frame_is_guessed(stacks_leaf(paths->table, path));
        if (walk->places[path] && !vec_push(&walk->pending, (struct pending){path, {depth, frame}}))
            return false;
    }
    if (walk->pending.count > first)
        array_sort(walk->pending.at + first, walk->pending.count - first, sizeof(struct pending),
                   last_frame_first);
    return true;
}

static bool order_entries(struct walk *walk)
{
    struct outline *outline = walk->outline;
    bool has_memory =
        children_init(&walk->children, outline->paths.table) && push_children(walk, EMPTY_STACK, 1);
    while (has_memory && walk->pending.count) {
        struct pending next = walk->pending.at[--walk->pending.count];
        has_memory = vec_push(&outline->entries, next.entry) &&
                     push_children(walk, next.path, next.entry.depth + 1);
        walk->places[next.path] = (uint32_t)outline->entries.count;
    }
    return has_memory;
}

int outline_compare_samples(const void *first, const void *second)
{
    const struct outline_sample *a = first;
    const struct outline_sample *b = second;
    const uint32_t keys[][2] = {
        {a->entry, b->entry},           {a->context, b->context}, {a->is_cut, b->is_cut},
        {a->is_joined, b->is_joined},   {a->marker, b->marker},   {a->overlap, b->overlap},
        {a->confidence, b->confidence},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return COMPARE(keys[i][0], keys[i][1]);
    return 0;
}

bool outline_init(struct outline *outline, const rk_profile *profile)
{
    *outline = (struct outline){0};
    struct walk walk = {.outline = outline};
    bool has_memory = paths_init(&outline->paths, profile, true);
    outline->ranks = array_new(intern_count(&profile->symbols.strings), sizeof *outline->ranks);
    walk.places = array_new(paths_count(&outline->paths), sizeof *walk.places);
    has_memory = has_memory && outline->ranks && walk.places && choose_samples(&walk) &&
                 rank_names(outline) && order_entries(&walk);
    for (size_t i = 0; has_memory && i < outline->samples.count; i++) {
        struct outline_sample *sample = &outline->samples.at[i];
        sample->entry = walk.places[sample->entry];
        sample->marker = outline->ranks[sample->marker];
    }
    vec_sort(&outline->samples, outline_compare_samples);
    free(walk.places);
    children_free(&walk.children);
    vec_free(&walk.pending);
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
