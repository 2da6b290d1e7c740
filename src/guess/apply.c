/* Puts the restored callers into the profile. */
#include "guess/graft.h"
#include "guess/outcome.h"
#include "model/rewrite.h"

struct application {
    struct rewrite rewrite;
    const struct outcome *outcome;
    struct graft recorded;
    struct graft guessed;
};

static struct sample repaired(struct application *application, struct sample sample,
                              const struct change *change)
{
    rk_profile *profile = application->rewrite.profile;
    const struct stacks *old_stacks = &application->rewrite.old_stacks;
    size_t context = stacks_depth(old_stacks, change->context);
    stack_id stack = graft_add(&application->recorded, EMPTY_STACK, change->context, EMPTY_STACK);
    stack = graft_add(&application->guessed, stack, change->callers, EMPTY_STACK);
    stack = graft_add(&application->recorded, stack, sample.stack, change->top);

    struct join join = {.overlap = change->overlap, .confidence = change->confidence};
    if (change->top != change->context)
        join.marker = symbols_name_id(&profile->symbols, stacks_leaf(old_stacks, change->top));
    return (struct sample){.stack = stack,
                           .labels = sample.labels,
                           .join = profile_add_join(profile, join),
                           .context = (uint16_t)MIN(context, UINT16_MAX)};
}

static void move_sample(struct application *application, sample_id id)
{
    const struct change *change = &application->outcome->changes[id];
    struct sample sample = application->rewrite.old_samples[id];
    if (change->callers)
        sample = repaired(application, sample, change);
    else
        sample.stack = graft_add(&application->recorded, EMPTY_STACK, sample.stack, EMPTY_STACK);
    rewrite_keep(&application->rewrite, id, sample);
}

static stack_id new_stack(const struct rewrite *rewrite, const struct step *step)
{
    return rewrite->profile->samples.at[rewrite->new_samples[step->sample]].stack;
}

/* What a cut stack shared with its neighbour said nothing about calls, so now the names decide.
 * Only a stack that repeats keeps its own count, since that is how text begins a new call. */
static void correct_step(const struct application *application, const struct step *previous,
                         struct step *step)
{
    const struct rewrite *rewrite = &application->rewrite;
    const rk_profile *profile = rewrite->profile;
    const struct change *changes = application->outcome->changes;
    if (!changes[previous->sample].callers && !changes[step->sample].callers)
        return;
    size_t shared = stacks_shared_names(&profile->stacks, &profile->symbols,
                                        new_stack(rewrite, previous), new_stack(rewrite, step));
    if (previous->sample == step->sample) {
        size_t recorded =
            stacks_depth(&rewrite->old_stacks, rewrite->old_samples[step->sample].stack);
        shared -= MIN(shared, recorded - MIN(recorded, step->continues));
    }
    step->continues = (uint32_t)shared;
}

static void correct_steps(const struct application *application)
{
    rk_profile *profile = application->rewrite.profile;
    uint32_t *order = profile_steps_by_lane(profile);
    profile_allocated(profile, order);
    for (size_t i = 1; order && profile->fault == RK_OK && i < profile->steps.count; i++)
        if (profile->steps.at[order[i - 1]].lane == profile->steps.at[order[i]].lane)
            correct_step(application, &profile->steps.at[order[i - 1]],
                         &profile->steps.at[order[i]]);
    free(order);
}

void apply_outcome(rk_profile *profile, const struct outcome *outcome)
{
    struct application application = {.outcome = outcome};
    if (!rewrite_begin(&application.rewrite, profile))
        return;
    bool has_memory =
        graft_init(&application.recorded, &application.rewrite.old_stacks, &profile->stacks) &&
        graft_init(&application.guessed, &outcome->callers, &profile->stacks);
    for (sample_id id = 0; has_memory && id < application.rewrite.old_sample_count; id++)
        move_sample(&application, id);
    graft_free(&application.recorded);
    graft_free(&application.guessed);
    if (profile_allocated(profile, has_memory))
        correct_steps(&application);
    rewrite_finish(&application.rewrite);
}
