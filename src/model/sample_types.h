/* Which sample types of two profiles are the same, and making their columns agree. */
#ifndef MODEL_SAMPLE_TYPES_H
#define MODEL_SAMPLE_TYPES_H

#include "model/profile.h"

/* Whether two columns measure one thing, in units that convert. */
bool sample_types_match(const rk_profile *a, int column_of_a, const rk_profile *b, int column_of_b);

/* Refuses two profiles whose weights do not match, and says what each has. */
rk_status sample_types_check(const rk_profile *first, const rk_profile *second, rk_error *error);

/* Gives a column the finer of its own unit and another of the same quantity, so that nothing is
 * rounded. Returns what an amount of the other unit must then be multiplied by. */
int64_t sample_type_convert(rk_profile *profile, int column, struct span other_unit);

/* Removes a column that is neither the weights nor the baseline. Later ones move down. */
void sample_type_remove(rk_profile *profile, int column);

/* Makes the status of a change to a column the profile's fault, unless it is RK_OK. */
void sample_type_fault(rk_profile *profile, rk_status status);

#endif
