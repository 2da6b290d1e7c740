/* Puts the restored callers into the profile. */
#include "guess/outcome.h"
#include "model/rewrite.h"

struct application {
    struct rewrite rewrite;
    const struct outcome *outcome;
    id_vec frames;
    id_vec callers;
};

static struct sample repaired(struct application *application, struct sample sample,
                              const struct change *change)
{
    rk_profile *profile = application->rewrite.profile;
    const id_vec *frames = &application->frames;
    id_vec *callers = &application->callers;
    if (!profile_allocated(profile,
                           stacks_frames(&application->outcome->callers, change->callers, callers)))
        return (struct sample){0};
    for (size_t i = 0; i < callers->count; i++)
        callers->at[i] |= FRAME_GUESSED;

    size_t start = change->context + change->is_marked;
    stack_id stack = stacks_add(&profile->stacks, EMPTY_STACK, frames->at, change->context);
    stack = stacks_add(&profile->stacks, stack, callers->at, callers->count);
    stack = stacks_add(&profile->stacks, stack, frames->at + start, frames->count - start);

    struct join join = {.overlap = change->overlap, .confidence = change->confidence};
    if (change->is_marked)
        join.marker = symbols_name_id(&profile->symbols, frames->at[change->context]);
    return (struct sample){.stack = stack,
                           .labels = sample.labels,
                           .join = profile_add_join(profile, join),
                           .context = (uint16_t)MIN(change->context, UINT16_MAX)};
}

static void move_sample(struct application *application, sample_id id)
{
    struct rewrite *rewrite = &application->rewrite;
    const struct change *change = &application->outcome->changes[id];
    struct sample sample = rewrite->old_samples[id];
    id_vec *frames = &application->frames;
    if (!profile_allocated(rewrite->profile,
                           stacks_frames(&rewrite->old_stacks, sample.stack, frames)))
        return;
    if (change->callers)
        sample = repaired(application, sample, change);
    else
        sample.stack =
            stacks_add(&rewrite->profile->stacks, EMPTY_STACK, frames->at, frames->count);
    rewrite_keep(rewrite, id, sample);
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
    for (sample_id id = 0; id < application.rewrite.old_sample_count; id++)
        move_sample(&application, id);
    correct_steps(&application);
    rewrite_finish(&application.rewrite);
    vec_free(&application.frames);
    vec_free(&application.callers);
}
