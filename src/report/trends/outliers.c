/* Series in which a function stands apart: beyond its noise from run to run, and far beyond the
 * spread among the series. Each series is taken as it has been since the function's last step. */
#include "report/statistics.h"
#include "report/trends/findings.h"

#include <math.h>

/* Of two series that differ, neither is the odd one. */
enum { FEWEST_SERIES = 3 };

/* Series that have less than this in common are different programs. */
#define LEAST_OVERLAP 0.7

#define SMALLEST_RATIO 1.25

/* An outlier is this many standard deviations of the series away from their median. */
#define LEAST_DISTANCE 5

/* The median distance of normal values from their middle, in standard deviations. */
#define MEDIAN_DEVIATION 0.6745

struct comparison {
    const struct history *history;
    double usual_spread; /* Among the series, of the own weights of this program's functions. */
    double false_alarm_rate;

    /* For one track. */
    double *values; /* Of each series. */
    double *scratch;
    double middle;
    double spread;
};

static struct range latest_runs(const struct history *history, const struct track *track,
                                size_t series)
{
    return (struct range){track->latest[series], history->series.at[series].end};
}

static void measure_series(struct comparison *comparison, const struct track *track)
{
    const struct history *history = comparison->history;
    size_t count = history->series.count;
    for (size_t i = 0; i < count; i++)
        comparison->scratch[i] = comparison->values[i] =
            value_of_level(mean_level(history, track, latest_runs(history, track, i)));
    comparison->middle = plain_median(comparison->scratch, count);
    for (size_t i = 0; i < count; i++)
        comparison->scratch[i] = fabs(comparison->values[i] - comparison->middle);
    comparison->spread = plain_median(comparison->scratch, count) / MEDIAN_DEVIATION;
}

/* A few series may be close by chance in one function, but not in most. */
static bool find_usual_spread(struct comparison *comparison)
{
    const struct history *history = comparison->history;
    size_t functions = history->tracks.count / 2;
    struct weighted *spreads = array_new(functions, sizeof *spreads);
    if (!spreads)
        return false;
    for (size_t i = 0; i < functions; i++) {
        const struct track *own = &history->tracks.at[2 * i];
        measure_series(comparison, own);
        spreads[i] = (struct weighted){
            comparison->spread,
            sqrt(mean_level(history, own, (struct range){0, history->column_count}))};
    }
    comparison->usual_spread = weighted_median(spreads, functions, 0);
    free(spreads);
    return true;
}

static bool stands_apart(const struct comparison *comparison, const struct track *track,
                         size_t series)
{
    const struct history *history = comparison->history;
    double distance = fabs(comparison->values[series] - comparison->middle);
    if (distance <= LEAST_DISTANCE * fmax(comparison->spread, comparison->usual_spread))
        return false;
    struct range runs = latest_runs(history, track, series);
    struct noise noise = track->noise;
    /* With one run in each series, all that is known of the noise is the sampling. */
    if (history->column_count == history->series.count)
        noise.degrees = (double)INFINITY;
    struct range all = {0, history->column_count};
    noise.variance = fmax(noise.variance, fmax(sampling_variance(history, track, runs),
                                               sampling_variance(history, track, all)));
    /* The median of the others adds a little error of its own. */
    double variance = noise.variance / (double)range_length(runs) *
                      (1 + M_PI_2 / (double)(history->series.count - 1));
    return 2 * student_tail(distance / sqrt(variance), noise.degrees) <=
           comparison->false_alarm_rate;
}

/* The series is compared with those that do not stand apart themselves. */
static bool add_outlier(const struct comparison *comparison, finding_vec *outliers,
                        const struct track *track, size_t series)
{
    const struct history *history = comparison->history;
    struct rk_finding outlier = {.history = history, .track = track, .is_outlier = true};
    if (!vec_reserve(&outlier.splits, history->series.count))
        return false;
    for (size_t i = 0; i < history->series.count; i++) {
        struct range runs = latest_runs(history, track, i);
        if (i == series || !stands_apart(comparison, track, i))
            outlier.splits.at[outlier.splits.count++] =
                (struct split){i, runs.start, i == series ? runs.start : runs.end, runs.end};
    }
    return findings_add(outliers, outlier, SMALLEST_RATIO);
}

static bool compare_tracks(struct comparison *comparison, finding_vec *outliers)
{
    const struct history *history = comparison->history;
    for (size_t i = 0; i < history->tracks.count; i++) {
        const struct track *track = &history->tracks.at[i];
        /* The change has said which series differ, and since when. */
        if (track->has_partial_change)
            continue;
        measure_series(comparison, track);
        for (size_t series = 0; series < history->series.count; series++)
            if (stands_apart(comparison, track, series) &&
                !add_outlier(comparison, outliers, track, series))
                return false;
    }
    return true;
}

bool find_outliers(finding_vec *outliers, struct history *history, bool *has_compared)
{
    size_t count = history->series.count;
    double overlap = 0;
    if (count >= FEWEST_SERIES && !size_series(history, &overlap))
        return false;
    *has_compared = overlap >= LEAST_OVERLAP;
    if (!*has_compared)
        return true;
    struct comparison comparison = {
        .history = history,
        .false_alarm_rate = FALSE_ALARM_RATE / (double)MAX(history->tracks.count * count, 1),
        .values = array_new(count, sizeof(double)),
        .scratch = array_new(count, sizeof(double))};
    bool has_memory = comparison.values && comparison.scratch && find_usual_spread(&comparison) &&
                      compare_tracks(&comparison, outliers);
    free(comparison.values);
    free(comparison.scratch);
    return has_memory;
}
