/* Giving a profile's samples new stacks, in place.
 *
 * Beginning moves the stacks and samples aside and leaves the profile with none. The caller adds
 * new stacks, and says what becomes of each old sample. Finishing carries the values over, and
 * drops the steps of samples that were not kept. */
#ifndef MODEL_REWRITE_H
#define MODEL_REWRITE_H

#include "model/profile.h"

#define SAMPLE_DROPPED UINT32_MAX

struct rewrite {
    rk_profile *profile;
    struct stacks old_stacks;
    struct sample *old_samples;
    size_t old_sample_count;
    sample_id *new_samples; /* For each old one. */
};

/* On failure the profile has a fault and there is nothing to finish. */
bool rewrite_begin(struct rewrite *rewrite, rk_profile *profile);

void rewrite_keep(struct rewrite *rewrite, sample_id old, struct sample replacement);

/* Until this call the profile's steps refer to old samples. The caller corrects their
 * `continues`. */
void rewrite_finish(struct rewrite *rewrite);

#endif
