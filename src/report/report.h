#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "model/profile.h"

#include <rekindle/report.h>

/* A function's weight on one side, in units of 10^-scale. */
struct tally {
    int64_t own;
    int64_t total;   /* Of the samples that have it, each once however it recurses. */
    int64_t guessed; /* Of those that have it only by a guess. */
};

struct row {
    struct span name;
    struct tally now;
    struct tally before;
    double own_change; /* In points, as is the next. */
    double total_change;
    double rank; /* Rows are sorted by this, greatest first. */
    bool is_noise;
    bool fails;
};

struct side_total {
    int64_t total;
    int64_t samples; /* 0 if that is not known. */
};

struct rk_report {
    rk_report_options options; /* Without its texts. */
    struct intern texts;
    const char *unit;
    int scale;
    bool is_differential;
    bool has_guesses;
    struct side_total now;
    struct side_total before;
    VEC(struct row) rows;
    size_t failures;
};

#endif
