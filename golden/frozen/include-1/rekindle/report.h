/* Report: the weight of each function, or for a differential its change, and a gate on that. */
#ifndef REKINDLE_REPORT_H
#define REKINDLE_REPORT_H

#include <rekindle/profile.h>

#include <stdio.h>

RK_BEGIN_DECLS

typedef struct rk_report rk_report;

typedef struct rk_report_options {
    unsigned version;
    int rows;               /* The most functions in a table, or 0 for all. */
    bool by_total;          /* Rank by total weight, and not own. */
    const char *count_name; /* Stands in for the unit. Weights are then not taken for samples. */
    /* The rest is for a differential. A point is a hundredth of the whole. */
    bool absolute;     /* Compare weights, in points of the baseline's total, and not shares. */
    double gate;       /* Fail if a function grows by this many points; 0 for no gate. */
    const char *watch; /* Gate on the totals of the functions that match this PCRE2 pattern. */
} rk_report_options;

/* The defaults. It is inline so that the version is that of the header, not of the library. */
static inline rk_report_options rk_report_options_default(void)
{
    rk_report_options options;
    memset(&options, 0, sizeof options);
    options.version = 1;
    options.rows = 20;
    return options;
}

typedef enum rk_report_format {
    RK_REPORT_TEXT,
    RK_REPORT_MARKDOWN,
    RK_REPORT_JSON
} rk_report_format;

/* The report refers to neither the profile nor the options. Release it with rk_report_free(). */
RK_API rk_status rk_report_build(rk_report **report, const rk_profile *profile,
                                 const rk_report_options *options, rk_error *error);
RK_API void rk_report_free(rk_report *report);

/* Writes the report and flushes `out`, which stays open. */
RK_API rk_status rk_report_write(const rk_report *report, rk_report_format format, FILE *out,
                                 rk_error *error);

/* How many functions fail the gate. */
RK_API size_t rk_report_failures(const rk_report *report);

/* Lends the name of the function of that rank, from 0, or NULL past the last. Unless NULL, `share`
 * receives the part of the whole, from 0 to 1, that it was ranked by. */
RK_API const char *rk_report_function(const rk_report *report, size_t rank, double *share);

RK_END_DECLS

#endif
