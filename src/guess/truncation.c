/* A true root also starts shallow stacks, and seldom stands inside one. A root that a limit made
 * starts only deep stacks, and stands inside others. All that is here rests on that difference. */
#include "guess/truncation.h"

enum {
    /* Real limits are missed by a frame or two: Go finishes an inlined call, JFR hides frames. */
    LIMIT_SLACK = 2,
    /* No profiler is set to fewer frames, and broken unwinding makes many such stacks. */
    LEAST_LIMIT = 2 * SIGNIFICANT_OVERLAP,
    /* A pile-up is this many times what the depths just short of it have. */
    PILE_UP_FACTOR = 2,
    NEIGHBOURS = 6,
    /* Programs have few true roots, even counting threads and callbacks. */
    MANY_ROOTS = 12,
    /* So few could be threads that start in a function which others call too. */
    FEW_ROOTS = 2,
    REVERSED_FACTOR = 4
};

struct level {
    double weight;
    double suspect_weight;
    size_t suspects;
    size_t others;
    size_t new_false_roots;
};

struct histogram {
    VEC(struct level) levels; /* By depth. */
    size_t roots;
    size_t leaves;
    size_t false_roots;
    size_t suspects;
};

static bool is_unknown(const struct truncation *truncation, string_id name)
{
    struct span text = profile_string(truncation->summary->profile, name);
    return span_starts(text, "[unknown") || span_is(text, NO_STACK_NAME);
}

static bool stands_inside(const struct truncation *truncation, struct shape shape)
{
    return truncation->summary->deepest[shape.root] > shape.context + 1;
}

static bool looks_false(const struct truncation *truncation, struct shape shape, uint32_t floor)
{
    return truncation->roots[shape.root].shallowest >= floor && stands_inside(truncation, shape) &&
           !is_unknown(truncation, shape.root);
}

static void find_roots(struct truncation *truncation)
{
    const rk_profile *profile = truncation->summary->profile;
    memset(truncation->roots, 0,
           intern_count(&profile->symbols.strings) * sizeof *truncation->roots);
    truncation->marked_stacks = 0;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        struct shape shape = summary_shape(truncation->summary, id, truncation->context);
        struct root_facts *root = &truncation->roots[shape.root];
        truncation->marked_stacks += shape.depth && shape.is_marked;
        if (shape.depth && !shape.is_marked &&
            (!root->shallowest || shape.depth < root->shallowest))
            root->shallowest = shape.depth;
    }
}

static bool fill_histogram(struct histogram *histogram, struct truncation *truncation)
{
    const rk_profile *profile = truncation->summary->profile;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        struct shape shape = summary_shape(truncation->summary, id, truncation->context);
        if (!shape.depth || shape.is_marked)
            continue;
        if (!vec_extend(&histogram->levels, (size_t)shape.depth + 1))
            return false;
        struct root_facts *root = &truncation->roots[shape.root];
        struct level *level = &histogram->levels.at[shape.depth];
        bool is_suspect = looks_false(truncation, shape, LEAST_LIMIT);
        double weight = sample_count(profile, id);
        level->weight += weight;
        level->suspect_weight += is_suspect ? weight : 0;
        level->suspects += is_suspect;
        level->others += !is_suspect;
        histogram->suspects += is_suspect;
        histogram->leaves += !truncation->roots[shape.leaf].ends_stacks;
        truncation->roots[shape.leaf].ends_stacks = true;
        if (root->stacks++ == 0) {
            histogram->roots++;
            histogram->false_roots += is_suspect;
            histogram->levels.at[root->shallowest].new_false_roots += is_suspect;
        }
    }
    return true;
}

static uint32_t commonest_suspect_depth(const struct histogram *histogram)
{
    uint32_t commonest = 0;
    for (uint32_t depth = 1; depth < histogram->levels.count; depth++)
        if (histogram->levels.at[depth].suspects >= histogram->levels.at[commonest].suspects)
            commonest = depth;
    return commonest;
}

/* The sum of the levels from one depth up to, but not including, another. */
static struct level sum_levels(const struct histogram *histogram, size_t from, size_t to)
{
    struct level sum = {0};
    for (size_t depth = from; depth < MIN(to, histogram->levels.count); depth++) {
        sum.weight += histogram->levels.at[depth].weight;
        sum.suspects += histogram->levels.at[depth].suspects;
        sum.others += histogram->levels.at[depth].others;
    }
    return sum;
}

/* In weight or in stacks: one allocation can swamp the first, and recursion makes few stacks. */
static bool piles_up(struct level level, struct level nearby)
{
    return level.suspect_weight * NEIGHBOURS > PILE_UP_FACTOR * nearby.weight ||
           level.suspects * NEIGHBOURS > PILE_UP_FACTOR * (nearby.suspects + nearby.others);
}

/* False roots pile up at the depth, few are short of it, and whole stacks do not go on past it.
 * Cut ones may, by kernel frames that nothing tells from the user's. */
static bool is_fixed_limit(const struct histogram *histogram, uint32_t limit)
{
    size_t near = limit - LIMIT_SLACK;
    struct level level = histogram->levels.at[limit];
    struct level nearby = sum_levels(histogram, near - NEIGHBOURS, near);
    bool is_deepest = limit + 1 == histogram->levels.count;
    if (histogram->false_roots <= FEW_ROOTS && !(is_deepest && nearby.weight > 0))
        return false;
    /* Many false roots that start only the very deepest stacks need no pile-up. */
    if (histogram->false_roots > FEW_ROOTS && is_deepest && level.suspects == histogram->suspects)
        return true;
    struct level past = sum_levels(histogram, limit + LIMIT_SLACK + 1, SIZE_MAX);
    return piles_up(level, nearby) && sum_levels(histogram, 0, near).suspects < level.suspects &&
           past.others <= past.suspects;
}

/* Nearly all false roots are at the depth. Under a limit in bytes they only cluster. */
static bool is_sharp(const struct histogram *histogram, uint32_t limit)
{
    struct level near = sum_levels(histogram, limit - LIMIT_SLACK, limit + LIMIT_SLACK + 1);
    return near.suspects * 10 >= histogram->suspects * 9;
}

static uint32_t median_false_root_depth(const struct histogram *histogram)
{
    size_t seen = 0;
    uint32_t depth = 0;
    while ((seen += histogram->levels.at[depth].new_false_roots) * 2 < histogram->false_roots)
        depth++;
    return depth;
}

/* Either most roots are false, or most of the deep stacks have one: a program with an event loop
 * has a true root for each of its callbacks, but those start shallow stacks. */
static bool has_many_false_roots(const struct histogram *histogram)
{
    if (histogram->false_roots >= MANY_ROOTS && histogram->false_roots * 2 > histogram->roots)
        return true;
    struct level deep = sum_levels(histogram, median_false_root_depth(histogram), SIZE_MAX);
    return histogram->false_roots > FEW_ROOTS && deep.suspects > deep.others;
}

static void find_limit(struct truncation *truncation, const struct histogram *histogram)
{
    truncation->false_roots = histogram->false_roots;
    /* Stacks that were written leaf first have many roots too, but then hardly any leaves. */
    bool is_reversed =
        histogram->roots >= MANY_ROOTS && histogram->leaves * REVERSED_FACTOR < histogram->roots;
    if (!histogram->suspects || is_reversed || truncation->summary->profile->is_reshaped)
        return;
    uint32_t depth = commonest_suspect_depth(histogram);
    bool has_many = has_many_false_roots(histogram);
    if (is_fixed_limit(histogram, depth) && (!has_many || is_sharp(histogram, depth))) {
        truncation->limit_kind = LIMIT_FIXED;
        truncation->limit = depth;
        truncation->floor = depth - LIMIT_SLACK;
    } else if (has_many) {
        truncation->limit_kind = LIMIT_VARIED;
        truncation->limit = median_false_root_depth(histogram);
        truncation->floor = MAX(truncation->limit / 2, LEAST_LIMIT);
    }
}

static bool examine(struct truncation *truncation, uint32_t context)
{
    struct histogram histogram = {0};
    truncation->context = context;
    find_roots(truncation);
    bool has_memory = fill_histogram(&histogram, truncation);
    if (has_memory)
        find_limit(truncation, &histogram);
    vec_free(&histogram.levels);
    return has_memory;
}

/* Frames are context only if none of them ever stands deeper in a stack. */
static bool could_be_context(const struct summary *summary, uint32_t context)
{
    for (size_t i = 1; i < summary->tops.count; i++) {
        const struct top *top = &summary->tops.at[i];
        if (top->depth == context && summary->deepest[top->names[context - 1]] > MOST_CONTEXT)
            return false;
    }
    return true;
}

/* The fewest context frames that a reader gave any sample, or 0 if none has any. */
static uint32_t context_from_readers(const rk_profile *profile)
{
    uint32_t least = 0;
    for (size_t id = 0; id < profile->samples.count; id++) {
        uint32_t context = profile->samples.at[id].context;
        least = context && (!least || context < least) ? context : least;
    }
    return least;
}

/* The fewest frames behind which there is a sign of cuts. */
static bool find_context(struct truncation *truncation)
{
    uint32_t known = context_from_readers(truncation->summary->profile);
    if (known)
        return examine(truncation, known);
    for (uint32_t context = 0; context <= MOST_CONTEXT; context++) {
        if (context && !could_be_context(truncation->summary, context))
            break;
        if (!examine(truncation, context))
            return false;
        if (truncation->limit_kind != LIMIT_NONE)
            return true;
    }
    return truncation->context == 0 || examine(truncation, 0);
}

bool truncation_init(struct truncation *truncation, const struct summary *summary,
                     const rk_guess_options *options)
{
    *truncation =
        (struct truncation){.summary = summary, .tries_all = options->mode == RK_REPAIR_ALL};
    truncation->roots =
        array_new(intern_count(&summary->profile->symbols.strings), sizeof *truncation->roots);
    int context = options->context >= 0 ? options->context : summary_marker_context(summary);
    if (!truncation->roots ||
        !(context >= 0 ? examine(truncation, (uint32_t)context) : find_context(truncation)))
        return false;
    if (options->depth > 0) {
        truncation->limit_kind = LIMIT_FIXED;
        truncation->is_limit_given = true;
        truncation->limit = truncation->floor = (uint32_t)options->depth;
    }
    return true;
}

void truncation_free(struct truncation *truncation)
{
    free(truncation->roots);
}

enum stack_state truncation_judge(const struct truncation *truncation, struct shape shape)
{
    if (shape.is_marked)
        return STATE_TRUNCATED;
    if (is_unknown(truncation, shape.root))
        return STATE_COMPLETE;
    /* When all are tried, a depth only says which are not. */
    bool is_only_a_floor = truncation->tries_all && truncation->is_limit_given;
    if (truncation->limit_kind != LIMIT_NONE && shape.depth >= truncation->floor) {
        bool is_at_limit =
            truncation->limit_kind == LIMIT_FIXED && shape.depth >= truncation->limit;
        if (truncation->roots[shape.root].shallowest >= truncation->floor)
            return is_at_limit && !is_only_a_floor ? STATE_TRUNCATED : STATE_SUSPECT;
        if (is_at_limit || truncation->limit_kind == LIMIT_VARIED)
            return stands_inside(truncation, shape) ? STATE_DOUBTED : STATE_COMPLETE;
    }
    bool is_tried = truncation->tries_all && !is_only_a_floor;
    return is_tried && stands_inside(truncation, shape) ? STATE_TRIED : STATE_COMPLETE;
}
