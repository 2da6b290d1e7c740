/* The FROM..TO of a selection by time. */
#ifndef FILTER_TIME_RANGE_H
#define FILTER_TIME_RANGE_H

#include "util/error.h"
#include "util/number.h"

struct time_point {
    bool is_given;
    bool is_percent;
    struct decimal amount; /* In percent of the recording, or else in whole nanoseconds. */
};

struct time_range {
    struct time_point from;
    struct time_point to;
};

rk_status time_range_parse(struct time_range *range, const char *text, rk_error *error);

/* In nanoseconds. FROM is included, and TO is not. */
struct time_bounds {
    int64_t from;
    int64_t to;
};

/* Where the range lies in a recording of this length. */
struct time_bounds time_range_within(const struct time_range *range, int64_t length);

#endif
