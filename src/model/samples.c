/* The public view of a profile's contents. */
#include "model/profile.h"

#include <rekindle/samples.h>

#define GIVE(result, value) ((void)((result) && (*(result) = (value), true)))

static const char *text_of(const rk_profile *profile, string_id id)
{
    return profile_string(profile, id).at;
}

static struct sample sample_at(const rk_profile *profile, size_t sample)
{
    return sample < profile->samples.count ? profile->samples.at[sample] : (struct sample){0};
}

const char *rk_sample_type(const rk_profile *profile, size_t type, const char **unit, int *scale)
{
    if (type >= profile->columns.count)
        return NULL;
    const struct column *column = &profile->columns.at[type];
    GIVE(unit, text_of(profile, column->unit));
    GIVE(scale, column->scale);
    return text_of(profile, column->name);
}

size_t rk_sample_type_in_use(const rk_profile *profile)
{
    return (size_t)profile->weight;
}

size_t rk_sample_count(const rk_profile *profile)
{
    return profile->samples.count;
}

int64_t rk_sample_value(const rk_profile *profile, size_t sample, size_t type)
{
    return type < profile->columns.count ? value_at(&profile->columns.at[type].values, sample) : 0;
}

const char *rk_sample_label(const rk_profile *profile, size_t sample, size_t label,
                            const char **text, int64_t *number, const char **unit)
{
    struct labels labels = profile_labels(profile, sample_at(profile, sample).labels);
    if (label >= labels.count)
        return NULL;
    const struct label *found = &labels.at[label];
    GIVE(text, found->is_number ? NULL : text_of(profile, found->text));
    GIVE(number, found->number);
    GIVE(unit, text_of(profile, found->unit));
    return text_of(profile, found->key);
}

double rk_sample_confidence(const rk_profile *profile, size_t sample)
{
    join_id join = sample_at(profile, sample).join;
    return join ? profile_join(profile, join).confidence / 100.0 : -1;
}

rk_stack rk_sample_stack(const rk_profile *profile, size_t sample)
{
    return sample_at(profile, sample).stack;
}

rk_stack rk_stack_callers(const rk_profile *profile, rk_stack stack)
{
    return stack < profile->stacks.entries.count ? stacks_parent(&profile->stacks, stack)
                                                 : RK_NO_STACK;
}

static unsigned flags_of(frame_id frame, struct location location, struct function function)
{
    return (location.is_inlined ? RK_FRAME_INLINED : 0U) |
           (function.kind == KIND_KERNEL ? RK_FRAME_KERNEL : 0U) |
           (function.kind == KIND_JIT ? RK_FRAME_JIT : 0U) |
           (frame_is_guessed(frame) ? RK_FRAME_GUESSED : 0U);
}

const char *rk_stack_frame(const rk_profile *profile, rk_stack stack, const char **file,
                           int64_t *line, const char **module, unsigned *flags)
{
    if (stack == RK_NO_STACK || stack >= profile->stacks.entries.count)
        return NULL;
    frame_id frame = stacks_leaf(&profile->stacks, stack);
    struct location location = symbols_location(&profile->symbols, frame_location(frame));
    struct function function = symbols_function(&profile->symbols, location.function);
    GIVE(file, text_of(profile, function.file));
    GIVE(line, location.line);
    GIVE(module, text_of(profile, function.module));
    GIVE(flags, flags_of(frame, location, function));
    return text_of(profile, function.name);
}

const char *rk_thread(const rk_profile *profile, size_t thread, int64_t *process_id,
                      int64_t *thread_id)
{
    if (thread >= profile->timeline.lanes.count || !timeline_has_threads(profile))
        return NULL;
    const struct lane *lane = &profile->timeline.lanes.at[thread];
    GIVE(process_id, lane->process_id);
    GIVE(thread_id, lane->thread_id);
    return text_of(profile, lane->name);
}

size_t rk_sample_thread(const rk_profile *profile, size_t sample)
{
    return sample_at(profile, sample).lane;
}

bool rk_step(const rk_profile *profile, size_t step, size_t *sample, size_t *thread, int64_t *start,
             int64_t *length, size_t *continues)
{
    if (step >= profile->steps.count)
        return false;
    struct interval time = rk_profile_has_times(profile) ? profile->timeline.times.at[step]
                                                         : (struct interval){-1, -1};
    GIVE(sample, profile->steps.at[step].sample);
    GIVE(thread, profile->steps.at[step].lane);
    GIVE(start, time.start);
    GIVE(length, time.length);
    GIVE(continues, profile->steps.at[step].continues);
    return true;
}

int64_t rk_step_value(const rk_profile *profile, size_t step, size_t type)
{
    return type < profile->columns.count ? value_at(&profile->columns.at[type].step_values, step)
                                         : 0;
}
