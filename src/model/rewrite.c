#include "model/rewrite.h"

bool rewrite_begin(struct rewrite *rewrite, rk_profile *profile)
{
    struct stacks empty;
    sample_id *new_samples = array_new(profile->samples.count, sizeof *new_samples);
    if (!stacks_init(&empty) || !new_samples) {
        stacks_free(&empty);
        free(new_samples);
        return profile_allocated(profile, false);
    }
    for (size_t i = 0; i < profile->samples.count; i++)
        new_samples[i] = SAMPLE_DROPPED;

    *rewrite = (struct rewrite){profile, profile->stacks, profile->samples.at,
                                profile->samples.count, new_samples};
    profile->stacks = empty;
    profile->samples.at = NULL;
    vec_free(&profile->samples);
    index_free(&profile->later_samples);
    return true;
}

void rewrite_keep(struct rewrite *rewrite, sample_id old, struct sample replacement)
{
    rewrite->new_samples[old] = profile_add_sample(rewrite->profile, replacement);
}

static void carry_values(const struct rewrite *rewrite, struct column *column)
{
    int64_vec values = {0};
    if (!profile_allocated(rewrite->profile, vec_extend(&values, rewrite->profile->samples.count)))
        return;
    for (size_t i = 0; i < column->values.count; i++)
        if (rewrite->new_samples[i] < values.count)
            values.at[rewrite->new_samples[i]] += column->values.at[i];
    vec_free(&column->values);
    column->values = values;
}

static void drop_step_values(const struct rewrite *rewrite, int64_vec *values)
{
    size_t kept = 0;
    for (size_t i = 0; i < values->count; i++)
        if (rewrite->new_samples[rewrite->profile->steps.at[i].sample] != SAMPLE_DROPPED)
            values->at[kept++] = values->at[i];
    values->count = kept;
}

static void carry_steps(const struct rewrite *rewrite)
{
    rk_profile *profile = rewrite->profile;
    size_t kept = 0;
    for (size_t i = 0; i < profile->steps.count; i++) {
        struct step step = profile->steps.at[i];
        step.sample = rewrite->new_samples[step.sample];
        if (step.sample != SAMPLE_DROPPED)
            profile->steps.at[kept++] = step;
    }
    profile->steps.count = kept;
}

void rewrite_finish(struct rewrite *rewrite)
{
    rk_profile *profile = rewrite->profile;
    stacks_free(&rewrite->old_stacks);
    for (size_t i = 0; i < profile->columns.count; i++) {
        struct column *column = &profile->columns.at[i];
        carry_values(rewrite, column);
        drop_step_values(rewrite, &column->step_values);
        drop_step_values(rewrite, &column->step_starts);
    }
    carry_steps(rewrite);
    free(rewrite->old_samples);
    free(rewrite->new_samples);
}
