/* How many samples stand behind a profile's weights, which says how far chance can move them. */
#ifndef MODEL_SAMPLING_H
#define MODEL_SAMPLING_H

#include "model/profile.h"

/* What one sample weighs on average, in the unit of the `weights` column, or 0 if that is not
 * known. `counts` is the column that counts the samples, or NO_COLUMN. */
double sample_weight(const rk_profile *profile, int weights, int counts);

#endif
