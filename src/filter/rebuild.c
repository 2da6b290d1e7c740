#include "filter/rebuild.h"

#include "filter/edits.h"
#include "filter/labels.h"
#include "util/limits.h"

struct rebuild {
    rk_profile *profile;
    const rk_filter_options *options;
    struct rewrite rewrite;
    struct edits edits;
    struct label_rules labels;
    uint32_t most_depth; /* After the label roots. */
    stack_id *copies;    /* Each result as a stack of the profile, once it has been needed. */
    id_vec frames;
};

static stack_id copy_result(struct rebuild *rebuild, stack_id result)
{
    const struct stacks *results = &rebuild->edits.results;
    id_vec *missing = &rebuild->frames;
    missing->count = 0;
    for (; result && !rebuild->copies[result]; result = stacks_parent(results, result))
        if (!profile_allocated(rebuild->profile, vec_push(missing, result)))
            return EMPTY_STACK;
    stack_id copy = rebuild->copies[result];
    while (missing->count) {
        result = missing->at[--missing->count];
        copy = stacks_add_frame(&rebuild->profile->stacks, copy, stacks_leaf(results, result));
        rebuild->copies[result] = copy;
    }
    return copy;
}

/* Stacks that are turned round, or put under labels, do not share the prefixes that they did. */
static stack_id spell_out(struct rebuild *rebuild, stack_id roots, stack_id result,
                          bool *has_guesses)
{
    const struct stacks *results = &rebuild->edits.results;
    id_vec *frames = &rebuild->frames;
    *has_guesses = false;
    for (frames->count = 0; result && frames->count < rebuild->most_depth;) {
        frame_id frame = stacks_leaf(results, result);
        if (!profile_allocated(rebuild->profile, vec_push(frames, frame)))
            return EMPTY_STACK;
        *has_guesses |= frame_is_guessed(frame);
        result = stacks_parent(results, result);
    }
    if (!rebuild->options->reverse)
        ids_reverse(frames->at, frames->count);
    return stacks_add(&rebuild->profile->stacks, roots, frames->at, frames->count);
}

static uint32_t depth_of(const struct rebuild *rebuild, stack_id old)
{
    return MIN(edits_result(&rebuild->edits, old)->depth, rebuild->most_depth);
}

/* A sample's context, marker and join hold only as far as their frames are left. */
static struct sample filtered_sample(struct rebuild *rebuild, struct sample old)
{
    rk_profile *profile = rebuild->profile;
    const struct edits *edits = &rebuild->edits;
    struct sample sample = {.labels = old.labels, .lane = old.lane};
    stack_id roots = label_rules_roots(&rebuild->labels, old.labels);
    stack_id result = edits_result(edits, old.stack)->shortened;
    bool has_guesses = edits->facts.at[result].has_guesses;
    if (!result)
        sample.stack = stacks_add_frame(&profile->stacks, roots,
                                        symbols_add_named(&profile->symbols, SPAN(NO_STACK_NAME)));
    else if (roots || rebuild->options->reverse)
        sample.stack = spell_out(rebuild, roots, result, &has_guesses);
    else
        sample.stack = copy_result(rebuild, result);
    sample.join = has_guesses ? old.join : 0;

    uint32_t depth = rebuild->options->reverse ? 0 : depth_of(rebuild, old.stack);
    uint32_t context = MIN(edits_leading_frames_from(edits, old.stack, old.context), depth);
    sample.context = (uint16_t)MIN(rebuild->labels.root_count + context, UINT16_MAX);
    sample.is_truncated = old.is_truncated && context < depth &&
                          edits_leading_frames_from(edits, old.stack, old.context + 1U) > context;
    return sample;
}

static enum filter_step outcome_of(struct rebuild *rebuild, struct sample old)
{
    return label_rules_match(&rebuild->labels, old.labels)
               ? edits_outcome(&rebuild->edits, old.stack)
               : STEP_LABEL;
}

static bool allows_spelling_out(struct rebuild *rebuild)
{
    if (!rebuild->options->reverse && !rebuild->labels.root_count)
        return true;
    uint64_t frames = 0;
    for (sample_id id = 0; id < rebuild->rewrite.old_sample_count; id++)
        if (outcome_of(rebuild, rebuild->rewrite.old_samples[id]) >= STEP_HIDE)
            frames += depth_of(rebuild, rebuild->rewrite.old_samples[id].stack);
    if (!is_expansion_allowed(frames, rebuild->edits.old->entries.count +
                                          rebuild->rewrite.old_sample_count))
        profile_fault(rebuild->profile, RK_ERROR_LIMIT,
                      "--reverse and --label-root spell every stack out, and " EXPANSION_REFUSAL
                      "; add --max-depth");
    return rebuild->profile->fault == RK_OK;
}

static enum filter_step filter_samples(struct rebuild *rebuild, const bool *is_selected)
{
    struct rewrite *rewrite = &rebuild->rewrite;
    enum filter_step furthest = STEP_LABEL;
    bool has_weight = false;
    for (sample_id id = 0; id < rewrite->old_sample_count; id++) {
        if (is_selected && !is_selected[id])
            continue;
        enum filter_step step = outcome_of(rebuild, rewrite->old_samples[id]);
        if (step >= STEP_HIDE)
            rewrite_keep(rewrite, id, filtered_sample(rebuild, rewrite->old_samples[id]));
        struct weights weights = profile_weights(rebuild->profile, id);
        if (weights.weight || weights.baseline) {
            has_weight = true;
            furthest = MAX(furthest, step);
        }
    }
    return has_weight ? furthest : STEP_COUNT;
}

/* A frame is the same call as before if, in both stacks, it comes from a call that went on. */
static uint32_t frames_continued(const struct rebuild *rebuild, stack_id last, stack_id next,
                                 uint32_t continued)
{
    const struct edits *edits = &rebuild->edits;
    uint32_t last_depth = edits_result(edits, last)->depth;
    uint32_t next_depth = edits_result(edits, next)->depth;
    if (!last_depth && !next_depth)
        return 1;
    stack_id in_last = EMPTY_STACK;
    stack_id in_next = EMPTY_STACK;
    uint32_t from_last = edits_frames_from(edits, last, continued, &in_last);
    uint32_t from_next = edits_frames_from(edits, next, continued, &in_next);
    uint32_t count = MIN(from_last, from_next);
    /* One call can have two locations, and with their lines added those have two names. */
    stack_id a = edits->of_entry[in_last].result;
    stack_id b = edits->of_entry[in_next].result;
    if (a != b) {
        size_t shared = stacks_shared_names(&edits->results, &rebuild->profile->symbols, a, b);
        count = (uint32_t)MIN(count, shared);
    }
    if (rebuild->options->reverse && (count < last_depth || count < next_depth))
        return 0;
    return MIN(count, rebuild->most_depth);
}

static uint32_t calls_continued(struct rebuild *rebuild, uint32_t last_step, uint32_t next_step,
                                uint32_t continued)
{
    const rk_profile *profile = rebuild->profile;
    if (!continued && !profile_step_follows_at_once(profile, last_step, next_step))
        return 0;
    struct sample last = rebuild->rewrite.old_samples[profile->steps.at[last_step].sample];
    struct sample next = rebuild->rewrite.old_samples[profile->steps.at[next_step].sample];
    uint32_t roots = (uint32_t)stacks_shared_names(
        &profile->stacks, &profile->symbols, label_rules_roots(&rebuild->labels, last.labels),
        label_rules_roots(&rebuild->labels, next.labels));
    if (roots < rebuild->labels.root_count)
        return roots;
    return roots + frames_continued(rebuild, last.stack, next.stack, continued);
}

static void filter_steps(struct rebuild *rebuild)
{
    rk_profile *profile = rebuild->profile;
    uint32_t *order = profile_steps_by_lane(profile);
    const uint32_t *last = NULL; /* The last step that was kept. */
    uint32_t continued = 0;      /* Through all the steps since then. */
    for (size_t i = 0; profile_allocated(profile, order) && i < profile->steps.count; i++) {
        struct step *step = &profile->steps.at[order[i]];
        continued = MIN(continued, step->continues);
        if (rebuild->rewrite.new_samples[step->sample] == SAMPLE_DROPPED)
            continue;
        bool has_last = last && profile->steps.at[*last].lane == step->lane;
        step->continues = has_last ? calls_continued(rebuild, *last, order[i], continued) : 0;
        continued = UINT32_MAX;
        last = &order[i];
    }
    free(order);
}

static bool prepare(struct rebuild *rebuild, struct frame_rules *rules)
{
    const rk_filter_options *options = rebuild->options;
    if (!label_rules_init(&rebuild->labels, rebuild->profile, options))
        return false;
    uint32_t most = options->max_depth ? (uint32_t)options->max_depth : UINT32_MAX;
    rebuild->most_depth = most > rebuild->labels.root_count ? most - rebuild->labels.root_count : 1;
    /* A reversed stack is shortened at its other end, as it is spelled out. */
    if (!edits_init(&rebuild->edits, rules, &rebuild->rewrite,
                    options->reverse ? UINT32_MAX : rebuild->most_depth))
        return false;
    rebuild->copies = array_new(rebuild->edits.facts.count, sizeof *rebuild->copies);
    return rebuild->copies;
}

enum filter_step rebuild_profile(struct frame_rules *rules, const bool *is_selected)
{
    struct rebuild rebuild = {.profile = rules->profile, .options = rules->options};
    enum filter_step furthest = STEP_COUNT;
    if (!rewrite_begin(&rebuild.rewrite, rebuild.profile))
        return furthest;
    if (profile_allocated(rebuild.profile, prepare(&rebuild, rules)) && rules->status == RK_OK &&
        allows_spelling_out(&rebuild)) {
        furthest = filter_samples(&rebuild, is_selected);
        if (rebuild.profile->is_chart && profile_check(rebuild.profile, NULL) == RK_OK)
            filter_steps(&rebuild);
    }
    edits_free(&rebuild.edits);
    label_rules_free(&rebuild.labels);
    free(rebuild.copies);
    vec_free(&rebuild.frames);
    rewrite_finish(&rebuild.rewrite);
    return furthest;
}
