/* The little statistics that judging runs needs. */
#ifndef REPORT_STATISTICS_H
#define REPORT_STATISTICS_H

#include <stddef.h>

/* The chance that Student's t exceeds `t`. With INFINITY degrees of freedom, t is normal. */
double student_tail(double t, double degrees);

/* The t that is exceeded with that chance, which is above 0 and at most a half. */
double student_quantile(double chance, double degrees);

/* The middle value, or 0 if there are none. It sorts the values. */
double plain_median(double *values, size_t count);

struct weighted {
    double value;
    double weight;
};

/* The value with at most half of the weight on either side. Where a range of values has that, this
 * is the one nearest to `preferred`, as it is if there are none. It sorts the items. */
double weighted_median(struct weighted *items, size_t count, double preferred);

#endif
