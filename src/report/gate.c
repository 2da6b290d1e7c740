/* Changes, and whether they are more than sampling noise. docs/ci.md explains the test. */
#include "report/gate.h"
#include "util/regex.h"

#include <math.h>

/* The chance that noise alone fails a gate, over all functions together. */
#define FALSE_ALARM_RATE 0.01

/* Keeps a change of exactly the gate from passing by a rounding error. */
#define ROUNDING 1e-9

static double part_of(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static double points(const rk_report *report, int64_t now, int64_t before)
{
    if (report->options.absolute)
        return 100 * part_of(now - before,
                             report->before.total ? report->before.total : report->now.total);
    return 100 * (part_of(now, report->now.total) - part_of(before, report->before.total));
}

/* Of a change in points, if nothing but the sampling differed. Shares are binomial, with the
 * pooled proportion, and weights are Poisson. */
static double standard_error(const rk_report *report, int64_t now, int64_t before)
{
    double samples_now = (double)report->now.samples;
    double samples_before = (double)report->before.samples;
    if (report->options.absolute)
        return 100 *
               sqrt((double)now * (double)report->now.total / samples_now +
                    (double)before * (double)report->before.total / samples_before) /
               (double)report->before.total;
    double pooled = (part_of(now, report->now.total) * samples_now +
                     part_of(before, report->before.total) * samples_before) /
                    (samples_now + samples_before);
    return 100 * sqrt(fmax(pooled * (1 - pooled), 0) * (1 / samples_now + 1 / samples_before));
}

static int64_t ranked_weight(const rk_report *report, struct tally tally)
{
    return report->options.by_total ? tally.total : tally.own;
}

static bool is_noise(const rk_report *report, const struct row *row, size_t tests)
{
    if (!report->now.samples || !report->before.samples || !report->before.total)
        return false;
    double error =
        standard_error(report, ranked_weight(report, row->now), ranked_weight(report, row->before));
    return error > 0 &&
           erfc(fabs(row->rank) / error / M_SQRT2) / 2 > FALSE_ALARM_RATE / (double)tests;
}

/* Only a function that is now as large as the gate can have grown by that much. */
static size_t count_tests(const rk_report *report)
{
    double least = report->options.gate > 0 ? report->options.gate : 1;
    size_t tests = 0;
    for (size_t i = 0; i < report->rows.count; i++)
        tests += points(report, ranked_weight(report, report->rows.at[i].now), 0) >= least;
    return MAX(tests, 1);
}

static rk_status keep_watched(rk_report *report, const char *watch, rk_error *error)
{
    struct regex *pattern = NULL;
    rk_status status = regex_compile(&pattern, span_of(watch), error);
    size_t kept = 0;
    for (size_t i = 0; status == RK_OK && i < report->rows.count; i++) {
        bool matches = false;
        status = regex_test(pattern, report->rows.at[i].name, &matches, error);
        if (matches)
            report->rows.at[kept++] = report->rows.at[i];
    }
    regex_free(pattern);
    report->rows.count = kept;
    if (status == RK_OK && !kept)
        return fail_with(error, RK_ERROR_EMPTY, "--watch '%s' matches no function on either side",
                         watch);
    return status;
}

rk_status judge_changes(rk_report *report, const char *watch, rk_error *error)
{
    if (watch)
        TRY(keep_watched(report, watch, error));
    size_t tests = count_tests(report);
    for (size_t i = 0; i < report->rows.count; i++) {
        struct row *row = &report->rows.at[i];
        row->own_change = points(report, row->now.own, row->before.own);
        row->total_change = points(report, row->now.total, row->before.total);
        row->rank = report->options.by_total ? row->total_change : row->own_change;
        row->is_noise = is_noise(report, row, tests);
        row->fails = report->options.gate > 0 && row->rank >= report->options.gate - ROUNDING &&
                     !row->is_noise;
        report->failures += row->fails;
    }
    return RK_OK;
}
