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

struct side {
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
    struct side now;
    struct side before;
    VEC(struct row) rows;
    size_t failures;
};

/* Adds a row for each function that has any weight. Returns false when memory runs out. */
bool tally_functions(rk_report *report, const rk_profile *profile);

/* Fills in the changes, and what the gate makes of them. */
rk_status judge_changes(rk_report *report, const char *watch, rk_error *error);

/* A run of rows, taken from either end of the ranking. */
struct selection {
    const rk_report *report;
    size_t count;
    bool is_from_last;
};

enum selection_kind { SELECT_HEAVIEST, SELECT_REGRESSIONS, SELECT_GAINS };

struct selection select_rows(const rk_report *report, enum selection_kind kind);
const struct row *selected_row(struct selection selection, size_t index);

/* Failure is the buffer's. */
void write_tables(const rk_report *report, bool as_markdown, struct buffer *out);
void write_json_report(const rk_report *report, struct buffer *out);

#endif
