#include "guess/outcome.h"

#include "util/limits.h"

struct builder {
    struct outcome *outcome;
    const struct plan *plan;
    const rk_profile *profile;
    stack_id truncated;
    stack_id *callers_of_fragment;
    id_vec frames;
};

static bool restore_callers(struct builder *builder, uint32_t fragment)
{
    const struct fragment *fragments = builder->plan->overlaps->fragments.at;
    const struct candidate *choice = &builder->plan->placements[fragment].choice;
    if (!choice->donor) {
        builder->callers_of_fragment[fragment] =
            fragments[fragment].state == STATE_TRUNCATED ? builder->truncated : EMPTY_STACK;
        return true;
    }
    const struct fragment *donor = &fragments[choice->donor];
    const rk_profile *profile = builder->profile;
    if (!stacks_frames(&profile->stacks, profile->samples.at[donor->sample].stack,
                       &builder->frames))
        return false;
    frame_id *callers = builder->frames.at + donor->start;
    for (uint32_t i = 0; i < choice->callers; i++)
        callers[i] |= FRAME_GUESSED;
    builder->callers_of_fragment[fragment] =
        stacks_add(&builder->outcome->callers, builder->callers_of_fragment[choice->donor], callers,
                   choice->callers);
    return true;
}

static struct change change_for(const struct builder *builder, sample_id sample)
{
    const struct plan *plan = builder->plan;
    const struct truncation *truncation = plan->overlaps->truncation;
    uint32_t fragment = plan->overlaps->fragment_of_sample[sample];
    const struct placement *placement = &plan->placements[fragment];
    struct shape shape = summary_shape(truncation->summary, sample, truncation->context);
    struct change change = {
        .context = summary_prefix(truncation->summary, sample, shape.context),
        .top = summary_prefix(truncation->summary, sample, shape.context + shape.is_marked),
    };
    if (placement->choice.donor && placement->confidence >= plan->options->confidence &&
        placement->prefix.depth < LIMIT_DEPTH) {
        change.callers = builder->callers_of_fragment[fragment];
        change.overlap = placement->choice.overlap;
        change.confidence = (uint8_t)(placement->confidence * 100);
        change.is_rooted = placement->prefix.is_rooted;
    } else if (plan->overlaps->fragments.at[fragment].state == STATE_TRUNCATED) {
        change.callers = builder->truncated;
    }
    return change;
}

static void add_change(const struct builder *builder, sample_id sample)
{
    struct outcome *outcome = builder->outcome;
    struct weights weights = profile_weights(builder->profile, sample);
    double weight = (double)weights.weight + (double)weights.baseline;
    struct change change = change_for(builder, sample);
    outcome->changes[sample] = change;
    outcome->total_weight += weight;
    if (!change.callers)
        return;
    outcome->changed_samples++;
    outcome->placed_weight += change.is_rooted ? weight : 0;
    outcome->unplaced_weight += change.is_rooted ? 0 : weight;
    outcome->confident_weight += change.confidence >= WEAK_CONFIDENCE ? weight : 0;
}

bool outcome_init(struct outcome *outcome, const struct plan *plan, location_id truncated)
{
    struct builder builder = {.outcome = outcome, .plan = plan};
    builder.profile = plan->overlaps->truncation->summary->profile;
    builder.callers_of_fragment = array_new(plan->overlaps->fragments.count, sizeof(stack_id));
    outcome->changes = array_new(builder.profile->samples.count, sizeof *outcome->changes);
    bool has_memory =
        stacks_init(&outcome->callers) && builder.callers_of_fragment && outcome->changes;
    if (has_memory)
        builder.truncated =
            stacks_add_frame(&outcome->callers, EMPTY_STACK, truncated | FRAME_GUESSED);
    for (size_t i = 0; has_memory && i < plan->order.count; i++)
        has_memory = restore_callers(&builder, plan->order.at[i]);
    for (sample_id sample = 0; has_memory && sample < builder.profile->samples.count; sample++)
        add_change(&builder, sample);
    free(builder.callers_of_fragment);
    vec_free(&builder.frames);
    return has_memory && !outcome->callers.failed;
}

void outcome_free(struct outcome *outcome)
{
    stacks_free(&outcome->callers);
    free(outcome->changes);
}
