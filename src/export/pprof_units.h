/* Columns with fractions, as the whole numbers that pprof wants. Nothing is rounded. */
#ifndef EXPORT_PPROF_UNITS_H
#define EXPORT_PPROF_UNITS_H

#include "model/profile.h"

/* A column's digits, over the divisor and times the factor, count units of 10^-scale `name`. */
struct whole_unit {
    struct span name;
    int scale;
    int64_t divisor;
    int64_t factor;
};

/* The column's own unit if its values are whole; or else the nearest finer one in which they are,
 * and fit; or else its own, with a scale. */
struct whole_unit whole_unit_of(const rk_profile *profile, const struct column *column);

static inline int64_t in_whole_unit(const struct whole_unit *unit, int64_t digits)
{
    return digits / unit->divisor * unit->factor;
}

#endif
