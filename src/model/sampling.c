#include "model/sampling.h"

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Collapsers often write each sample's period in place of a 1, and folded text does not say so.
 * Then every count is a multiple of that period. A few round numbers share a divisor too, so it is
 * only believed if some stack was seen just once or twice, or if there are many stacks. */
static int64_t find_period(const struct column *counts)
{
    enum { FEW_STACKS = 3, MANY_STACKS = 12 };
    int64_t period = 0;
    int64_t least = INT64_MAX;
    size_t stacks = 0;
    for (size_t i = 0; i < counts->values.count && period != 1; i++) {
        int64_t count = counts->values.at[i];
        if (count <= 0)
            continue;
        period = common_divisor(count, period);
        least = MIN(least, count);
        stacks++;
    }
    bool is_believed = stacks >= MANY_STACKS || (stacks > FEW_STACKS && least / 2 <= period);
    return is_believed ? period : 1;
}

double sample_weight(const rk_profile *profile, int weights, int counts)
{
    if (counts == NO_COLUMN)
        return 0;
    const struct column *counted = &profile->columns.at[counts];
    const struct column *weighed = &profile->columns.at[weights];
    if (counts == weights)
        return decimal_to_double(column_decimal(counted, find_period(counted)));
    double samples = decimal_to_double(column_decimal(counted, column_total(counted)));
    double whole = decimal_to_double(column_decimal(weighed, column_total(weighed)));
    return samples > 0 && whole > 0 ? whole / samples : 0;
}
