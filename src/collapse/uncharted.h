/* Values of a sample type other than the chosen one. They get no steps, which in a chart would
 * part two calls of the chosen type. */
#ifndef COLLAPSE_UNCHARTED_H
#define COLLAPSE_UNCHARTED_H

#include "model/profile.h"

/* Otherwise the same as reading_add_values(). */
static inline void add_uncharted(rk_profile *profile, struct sample sample, int first_column,
                                 const struct decimal *values, size_t count)
{
    if (sample.stack == EMPTY_STACK) {
        location_id location = symbols_add_named(&profile->symbols, SPAN(NO_STACK_NAME));
        sample.stack = stacks_add_frame(&profile->stacks, EMPTY_STACK, location);
    }
    sample_id id = profile_add_sample(profile, sample);
    for (size_t i = 0; i < count; i++)
        profile_add_value(profile, id, first_column + (int)i, values[i]);
}

#endif
