/* A true root also starts shallow stacks, and seldom stands inside one. A root that a limit made
 * starts only deep stacks, and stands inside others. All that is here rests on that difference. */
#include "guess/evidence.h"

enum {
    /* Real limits are missed by a frame or two: Go finishes an inlined call, JFR hides frames. */
    LIMIT_SLACK = 2,
    /* No profiler is set to fewer frames, and broken unwinding makes many such stacks. */
    LEAST_LIMIT = 2 * TELLING_OVERLAP,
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

struct census {
    VEC(struct level) levels; /* By depth. */
    size_t roots;
    size_t leaves;
    size_t false_roots;
    size_t suspects;
};

static bool is_unknown(const struct evidence *evidence, string_id name)
{
    struct span text = profile_string(evidence->survey->profile, name);
    return span_starts(text, "[unknown") || span_is(text, NO_STACK_NAME);
}

static bool stands_inside(const struct evidence *evidence, struct shape shape)
{
    return evidence->survey->deepest[shape.root] > shape.context + 1;
}

static bool looks_false(const struct evidence *evidence, struct shape shape, uint32_t floor)
{
    return evidence->roots[shape.root].shallowest >= floor && stands_inside(evidence, shape) &&
           !is_unknown(evidence, shape.root);
}

static void find_roots(struct evidence *evidence)
{
    const rk_profile *profile = evidence->survey->profile;
    memset(evidence->roots, 0, intern_count(&profile->symbols.strings) * sizeof *evidence->roots);
    evidence->marked_stacks = 0;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        struct shape shape = survey_shape(evidence->survey, id, evidence->context);
        struct root_facts *root = &evidence->roots[shape.root];
        evidence->marked_stacks += shape.depth && shape.is_marked;
        if (shape.depth && !shape.is_marked &&
            (!root->shallowest || shape.depth < root->shallowest))
            root->shallowest = shape.depth;
    }
}

static bool take_census(struct census *census, struct evidence *evidence)
{
    const rk_profile *profile = evidence->survey->profile;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        struct shape shape = survey_shape(evidence->survey, id, evidence->context);
        if (!shape.depth || shape.is_marked)
            continue;
        if (!vec_extend(&census->levels, (size_t)shape.depth + 1))
            return false;
        struct root_facts *root = &evidence->roots[shape.root];
        struct level *level = &census->levels.at[shape.depth];
        bool is_suspect = looks_false(evidence, shape, LEAST_LIMIT);
        double weight = evidence_weight(profile, id);
        level->weight += weight;
        level->suspect_weight += is_suspect ? weight : 0;
        level->suspects += is_suspect;
        level->others += !is_suspect;
        census->suspects += is_suspect;
        census->leaves += !evidence->roots[shape.leaf].ends_stacks;
        evidence->roots[shape.leaf].ends_stacks = true;
        if (root->stacks++ == 0) {
            census->roots++;
            census->false_roots += is_suspect;
            census->levels.at[root->shallowest].new_false_roots += is_suspect;
        }
    }
    return true;
}

static uint32_t commonest_suspect_depth(const struct census *census)
{
    uint32_t commonest = 0;
    for (uint32_t depth = 1; depth < census->levels.count; depth++)
        if (census->levels.at[depth].suspects >= census->levels.at[commonest].suspects)
            commonest = depth;
    return commonest;
}

/* The sum of the levels from one depth up to, but not including, another. */
static struct level sum_levels(const struct census *census, size_t from, size_t to)
{
    struct level sum = {0};
    for (size_t depth = from; depth < MIN(to, census->levels.count); depth++) {
        sum.weight += census->levels.at[depth].weight;
        sum.suspects += census->levels.at[depth].suspects;
        sum.others += census->levels.at[depth].others;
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
static bool is_fixed_limit(const struct census *census, uint32_t limit)
{
    size_t near = limit - LIMIT_SLACK;
    struct level level = census->levels.at[limit];
    struct level nearby = sum_levels(census, near - NEIGHBOURS, near);
    bool is_deepest = limit + 1 == census->levels.count;
    if (census->false_roots <= FEW_ROOTS && !(is_deepest && nearby.weight > 0))
        return false;
    /* Many false roots that start only the very deepest stacks need no pile-up. */
    if (census->false_roots > FEW_ROOTS && is_deepest && level.suspects == census->suspects)
        return true;
    struct level past = sum_levels(census, limit + LIMIT_SLACK + 1, SIZE_MAX);
    return piles_up(level, nearby) && sum_levels(census, 0, near).suspects < level.suspects &&
           past.others <= past.suspects;
}

/* Nearly all false roots are at the depth. Under a limit in bytes they only cluster. */
static bool is_sharp(const struct census *census, uint32_t limit)
{
    struct level near = sum_levels(census, limit - LIMIT_SLACK, limit + LIMIT_SLACK + 1);
    return near.suspects * 10 >= census->suspects * 9;
}

static uint32_t median_false_root_depth(const struct census *census)
{
    size_t seen = 0;
    uint32_t depth = 0;
    while ((seen += census->levels.at[depth].new_false_roots) * 2 < census->false_roots)
        depth++;
    return depth;
}

/* Either most roots are false, or most of the deep stacks have one: a program with an event loop
 * has a true root for each of its callbacks, but those start shallow stacks. */
static bool has_many_false_roots(const struct census *census)
{
    if (census->false_roots >= MANY_ROOTS && census->false_roots * 2 > census->roots)
        return true;
    struct level deep = sum_levels(census, median_false_root_depth(census), SIZE_MAX);
    return census->false_roots > FEW_ROOTS && deep.suspects > deep.others;
}

static void find_limit(struct evidence *evidence, const struct census *census)
{
    evidence->false_roots = census->false_roots;
    /* Stacks that were written leaf first have many roots too, but then hardly any leaves. */
    bool is_reversed =
        census->roots >= MANY_ROOTS && census->leaves * REVERSED_FACTOR < census->roots;
    if (!census->suspects || is_reversed || evidence->survey->profile->is_reshaped)
        return;
    uint32_t depth = commonest_suspect_depth(census);
    bool has_many = has_many_false_roots(census);
    if (is_fixed_limit(census, depth) && (!has_many || is_sharp(census, depth))) {
        evidence->limit_kind = LIMIT_FIXED;
        evidence->limit = depth;
        evidence->floor = depth - LIMIT_SLACK;
    } else if (has_many) {
        evidence->limit_kind = LIMIT_VARIED;
        evidence->limit = median_false_root_depth(census);
        evidence->floor = MAX(evidence->limit / 2, LEAST_LIMIT);
    }
}

static bool examine(struct evidence *evidence, uint32_t context)
{
    struct census census = {0};
    evidence->context = context;
    find_roots(evidence);
    bool has_memory = take_census(&census, evidence);
    if (has_memory)
        find_limit(evidence, &census);
    vec_free(&census.levels);
    return has_memory;
}

/* Frames are context only if none of them ever stands deeper in a stack. */
static bool could_be_context(const struct survey *survey, uint32_t context)
{
    for (size_t i = 1; i < survey->tops.count; i++) {
        const struct top *top = &survey->tops.at[i];
        if (top->depth == context && survey->deepest[top->names[context - 1]] > MOST_CONTEXT)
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
static bool find_context(struct evidence *evidence)
{
    uint32_t known = context_from_readers(evidence->survey->profile);
    if (known)
        return examine(evidence, known);
    for (uint32_t context = 0; context <= MOST_CONTEXT; context++) {
        if (context && !could_be_context(evidence->survey, context))
            break;
        if (!examine(evidence, context))
            return false;
        if (evidence->limit_kind != LIMIT_NONE)
            return true;
    }
    return evidence->context == 0 || examine(evidence, 0);
}

bool evidence_init(struct evidence *evidence, const struct survey *survey,
                   const rk_guess_options *options)
{
    *evidence = (struct evidence){.survey = survey, .tries_all = options->mode == RK_REPAIR_ALL};
    evidence->roots =
        array_new(intern_count(&survey->profile->symbols.strings), sizeof *evidence->roots);
    int context = options->context >= 0 ? options->context : survey_marker_context(survey);
    if (!evidence->roots ||
        !(context >= 0 ? examine(evidence, (uint32_t)context) : find_context(evidence)))
        return false;
    if (options->depth > 0) {
        evidence->limit_kind = LIMIT_FIXED;
        evidence->is_limit_given = true;
        evidence->limit = evidence->floor = (uint32_t)options->depth;
    }
    return true;
}

void evidence_free(struct evidence *evidence)
{
    free(evidence->roots);
}

enum standing evidence_judge(const struct evidence *evidence, struct shape shape)
{
    if (shape.is_marked)
        return STANDING_CUT;
    if (is_unknown(evidence, shape.root))
        return STANDING_WHOLE;
    /* When all are tried, a depth only says which are not. */
    bool is_only_a_floor = evidence->tries_all && evidence->is_limit_given;
    if (evidence->limit_kind != LIMIT_NONE && shape.depth >= evidence->floor) {
        bool is_at_limit = evidence->limit_kind == LIMIT_FIXED && shape.depth >= evidence->limit;
        if (evidence->roots[shape.root].shallowest >= evidence->floor)
            return is_at_limit && !is_only_a_floor ? STANDING_CUT : STANDING_SUSPECT;
        if (is_at_limit || evidence->limit_kind == LIMIT_VARIED)
            return stands_inside(evidence, shape) ? STANDING_DOUBTED : STANDING_WHOLE;
    }
    bool is_tried = evidence->tries_all && !is_only_a_floor;
    return is_tried && stands_inside(evidence, shape) ? STANDING_TRIED : STANDING_WHOLE;
}
