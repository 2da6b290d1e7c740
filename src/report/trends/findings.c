#include "report/trends/findings.h"

#include <math.h>

/* Half a point: less is not worth a reader's time, however certain it is. */
#define SMALLEST_RISE 0.005

static struct range range_of(struct split split, rk_finding_side side)
{
    return side == RK_FINDING_BEFORE ? (struct range){split.start, split.cut}
                                     : (struct range){split.cut, split.end};
}

/* The mean of each weight over its divisor, if there are any. Each series counts alike, however
 * many runs it has on that side. */
static double mean_of_side(const struct rk_finding *finding, rk_finding_side side,
                           const double *weights, const double *divisors)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < finding->splits.count; i++) {
        struct range range = range_of(finding->splits.at[i], side);
        count += range_length(range) > 0;
        for (size_t column = range.start; column < range.end; column++) {
            double divisor = (divisors ? divisors[column] : 1) * (double)range_length(range);
            sum += divisor > 0 ? weights[column] / divisor : 0;
        }
    }
    return sum / (double)MAX(count, 1);
}

struct sides levels_across(const struct rk_finding *finding, const struct track *track)
{
    const double *sizes = finding->history->sizes;
    return (struct sides){mean_of_side(finding, RK_FINDING_BEFORE, track->weights, sizes),
                          mean_of_side(finding, RK_FINDING_AFTER, track->weights, sizes)};
}

struct sides weights_across(const struct rk_finding *finding, const double *weights)
{
    return (struct sides){mean_of_side(finding, RK_FINDING_BEFORE, weights, NULL),
                          mean_of_side(finding, RK_FINDING_AFTER, weights, NULL)};
}

struct sides parts_across(const struct rk_finding *finding, const struct track *track)
{
    struct sides whole = weights_across(finding, finding->history->whole.weights);
    struct sides weights = weights_across(finding, track->weights);
    double mean = (whole.before + whole.after) / 2;
    return (struct sides){weights.before / mean, weights.after / mean};
}

bool shows_in_weights(const struct rk_finding *finding)
{
    struct sides weights = weights_across(finding, finding->track->weights);
    return growth_of(weights) / growth_of(finding->levels) > 1.0 / 3;
}

bool findings_add(finding_vec *findings, struct rk_finding finding, double ratio)
{
    struct sides levels = finding.track == &finding.history->whole
                              ? parts_across(&finding, finding.track)
                              : levels_across(&finding, finding.track);
    finding.levels = levels;
    bool matters = fabs(rise_of(levels)) >= SMALLEST_RISE &&
                   fmax(levels.before, levels.after) >= ratio * fmin(levels.before, levels.after);
    if (matters && vec_push(findings, finding))
        return true;
    vec_free(&finding.splits);
    return !matters;
}

void findings_remove(finding_vec *findings, size_t index)
{
    vec_free(&findings->at[index].splits);
    findings->count--;
    memmove(&findings->at[index], &findings->at[index + 1],
            (findings->count - index) * sizeof *findings->at);
}

void findings_free(finding_vec *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        vec_free(&findings->at[i].splits);
    vec_free(findings);
}

size_t rk_finding_row(const rk_finding *finding)
{
    return finding->track->row;
}

bool rk_finding_is_total(const rk_finding *finding)
{
    return finding->track->is_total;
}

double rk_finding_weight(const rk_finding *finding, rk_finding_side side)
{
    return mean_of_side(finding, side, finding->track->weights, NULL);
}

double rk_finding_share(const rk_finding *finding, rk_finding_side side)
{
    return mean_of_side(finding, side, finding->track->weights, finding->history->whole.weights);
}

double rk_finding_points(const rk_finding *finding)
{
    return 100 * rise_of(finding->levels);
}

size_t rk_finding_first_run(const rk_finding *finding)
{
    const struct history *history = finding->history;
    size_t first = SIZE_MAX;
    for (size_t i = 0; i < finding->splits.count; i++) {
        struct split split = finding->splits.at[i];
        if (split.cut < split.end &&
            (first == SIZE_MAX || history->times[split.cut] < history->times[first]))
            first = split.cut;
    }
    return history->runs[first];
}

/* Of the splits that have runs on a side, the one at that index, or NULL. */
static const struct split *split_at(const rk_finding *finding, rk_finding_side side, size_t index)
{
    for (size_t i = 0; i < finding->splits.count; i++)
        if (range_length(range_of(finding->splits.at[i], side)) && index-- == 0)
            return &finding->splits.at[i];
    return NULL;
}

size_t rk_finding_series(const rk_finding *finding, rk_finding_side side, size_t index)
{
    const struct split *split = split_at(finding, side, index);
    return split ? finding->history->series_numbers[split->series] : SIZE_MAX;
}

size_t rk_finding_run(const rk_finding *finding, rk_finding_side side, size_t index, size_t nth)
{
    const struct split *split = split_at(finding, side, index);
    struct range range = split ? range_of(*split, side) : (struct range){0};
    if (nth >= range_length(range))
        return SIZE_MAX;
    bool runs_forward = side == RK_FINDING_AFTER && !finding->is_outlier;
    return finding->history->runs[runs_forward ? range.start + nth : range.end - 1 - nth];
}
