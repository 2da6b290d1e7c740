/* The steps that a differential takes here beyond a plain profile's, as it does in `diff`. */
#ifndef BATCH_COMPARISON_H
#define BATCH_COMPARISON_H

#include "pipeline/settings.h"

/* Makes `profile` a differential, with its functions matched to those of a baseline that threads
 * share. */
rk_status compare_profile(rk_profile *profile, const rk_profile *baseline, rk_error *error);

/* Tells real changes from noise, and marks the profile so that its picture shows which is which. */
rk_status judge_differential(rk_report **report, rk_profile *profile,
                             const struct settings *settings, rk_error *error);

#endif
