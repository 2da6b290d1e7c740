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

static void carry_times(const struct rewrite *rewrite)
{
    struct sample_evidence *evidence = &rewrite->profile->evidence;
    struct sample_evidence old = {.periods = evidence->periods};
    evidence->periods.at = NULL;
    evidence_forget_times(evidence);
    evidence_copy_times(rewrite->profile, &old, rewrite->new_samples);
    evidence_forget_times(&old);
}

static void carry_steps(const struct rewrite *rewrite)
{
    rk_profile *profile = rewrite->profile;
    id_vec kept = {0};
    if (!profile_allocated(profile, vec_reserve(&kept, profile->steps.count)))
        return;
    for (uint32_t i = 0; i < profile->steps.count; i++) {
        struct step *step = &profile->steps.at[i];
        step->sample = rewrite->new_samples[step->sample];
        if (step->sample != SAMPLE_DROPPED)
            kept.at[kept.count++] = i;
    }
    if (kept.count < profile->steps.count)
        timeline_keep_steps(profile, kept.at, kept.count);
    vec_free(&kept);
}

void rewrite_finish(struct rewrite *rewrite)
{
    rk_profile *profile = rewrite->profile;
    stacks_free(&rewrite->old_stacks);
    for (size_t i = 0; i < profile->columns.count; i++)
        carry_values(rewrite, &profile->columns.at[i]);
    carry_times(rewrite);
    carry_steps(rewrite);
    free(rewrite->old_samples);
    free(rewrite->new_samples);
}
