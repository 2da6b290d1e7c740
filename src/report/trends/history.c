#include "report/trends/history.h"

#include "report/runs.h"

#include <math.h>

/* A function is large if its own or its total weight is this share of some run. */
#define LARGE_OWN_SHARE 0.005
#define LARGE_TOTAL_SHARE 0.02

#define LEVEL_OFFSET 0.01

/* Only the heaviest functions are kept if runs times functions would pass this many cells. */
enum { MOST_CELLS = 2000000, FEWEST_FUNCTIONS = 100 };

static rk_status fill_columns(struct history *history, const struct groups *groups,
                              const rk_runs *runs, const double *times, rk_error *error)
{
    for (size_t number = 0; number < history->column_count; number++) {
        struct range range = {groups->starts[number], groups->starts[number + 1]};
        if (!range_length(range))
            continue;
        history->series_numbers[history->series.count] = number;
        if (!vec_push(&history->series, range))
            return fail_memory(error);
        for (size_t column = range.start; column < range.end; column++) {
            size_t run = groups->ids[column];
            double time = times ? times[run] : (double)(column - range.start);
            if (!isfinite(time) || (column > range.start && time < history->times[column - 1]))
                return fail_with(error, RK_ERROR_ARGUMENT,
                                 "the runs of a series must be in the order of their times");
            history->runs[column] = run;
            history->times[column] = time;
            history->samples[column] = rk_runs_samples(runs, run);
            history->whole.weights[column] = rk_runs_whole(runs, run);
        }
    }
    return RK_OK;
}

static rk_status add_columns(struct history *history, const rk_runs *runs, const size_t *series,
                             const double *times, rk_error *error)
{
    size_t count = history->column_count;
    for (size_t run = 0; series && run < count; run++)
        if (series[run] >= count)
            return fail_with(error, RK_ERROR_ARGUMENT,
                             "the number of a series must be below the number of runs");
    uint32_t *keys = array_new(count, sizeof *keys);
    for (size_t run = 0; keys && series && run < count; run++)
        keys[run] = (uint32_t)series[run];
    struct groups groups = {0};
    rk_status status =
        keys && groups_init(&groups, (struct keys){keys, sizeof *keys, 0, 0, count, count})
            ? fill_columns(history, &groups, runs, times, error)
            : fail_memory(error);
    groups_free(&groups);
    free(keys);
    return status;
}

struct candidate {
    size_t row;
    const char *name;
    double rank;
    bool is_large;
};

static int by_rank(const void *first, const void *second)
{
    const struct candidate *a = first;
    const struct candidate *b = second;
    if (a->is_large != b->is_large)
        return COMPARE(b->is_large, a->is_large);
    return a->rank != b->rank ? COMPARE(b->rank, a->rank) : strcmp(a->name, b->name);
}

/* Puts the large functions first, and counts them. */
static size_t rank_functions(struct candidate *candidates, const rk_runs *runs)
{
    size_t rows = runs->row_names.count;
    for (size_t row = 0; row < rows; row++)
        candidates[row] = (struct candidate){.row = row, .name = rk_runs_function(runs, row)};
    size_t count = 0;
    for (size_t i = 0; rows && i < runs->cells.count; i++) {
        const struct cell *cell = &runs->cells.at[i];
        struct candidate *candidate = &candidates[cell->row];
        double whole = rk_runs_whole(runs, cell->run);
        double own = whole > 0 ? cell->own / whole / LARGE_OWN_SHARE : 0;
        double total = whole > 0 ? cell->total / whole / LARGE_TOTAL_SHARE : 0;
        /* A long chain of callers, all with one total, must not crowd out the hot functions. */
        candidate->rank += own + fmin(total, 1);
        count += !candidate->is_large && fmax(own, total) >= 1;
        candidate->is_large |= fmax(own, total) >= 1;
    }
    array_sort(candidates, rows, sizeof *candidates, by_rank);
    return count;
}

static bool add_track(struct history *history, size_t row, bool is_total, const double *by_run)
{
    if (!vec_push(&history->tracks, (struct track){.row = row, .is_total = is_total}))
        return false;
    struct track *track = &vec_last(&history->tracks);
    track->weights = array_new(history->column_count, sizeof *track->weights);
    track->latest = array_new(history->series.count, sizeof *track->latest);
    for (size_t column = 0; track->weights && column < history->column_count; column++)
        track->weights[column] = by_run[history->runs[column]];
    return track->weights && track->latest;
}

static bool add_tracks(struct history *history, const rk_runs *runs)
{
    struct candidate *candidates = array_new(runs->row_names.count, sizeof *candidates);
    double *own = array_new(history->column_count, sizeof *own);
    double *total = array_new(history->column_count, sizeof *total);
    history->whole.latest = array_new(history->series.count, sizeof *history->whole.latest);
    bool has_memory = candidates && own && total && history->whole.latest;
    size_t count = has_memory ? rank_functions(candidates, runs) : 0;
    size_t kept = MIN(count, MAX(MOST_CELLS / MAX(history->column_count, 1), FEWEST_FUNCTIONS));
    history->left_out = count - kept;
    for (size_t i = 0; has_memory && i < kept; i++) {
        size_t row = candidates[i].row;
        rk_runs_weights(runs, row, own, total);
        has_memory = add_track(history, row, false, own) && add_track(history, row, true, total);
    }
    free(candidates);
    free(own);
    free(total);
    return has_memory;
}

rk_status history_init(struct history *history, const rk_runs *runs, const size_t *series,
                       const double *times, rk_error *error)
{
    size_t count = rk_runs_count(runs);
    *history = (struct history){
        .column_count = count,
        .runs = array_new(count, sizeof(size_t)),
        .times = array_new(count, sizeof(double)),
        .samples = array_new(count, sizeof(double)),
        .sizes = array_new(count, sizeof(double)),
        .series_numbers = array_new(count, sizeof(size_t)),
        .whole = {.row = RK_TRENDS_WHOLE,
                  .is_total = true,
                  .weights = array_new(count, sizeof(double))},
    };
    if (!history->runs || !history->times || !history->samples || !history->sizes ||
        !history->series_numbers || !history->whole.weights)
        return fail_memory(error);
    if (runs->cells.count && !runs->row_names.count)
        return fail_with(error, RK_ERROR_ARGUMENT, "the runs need rk_runs_match() first");
    TRY(add_columns(history, runs, series, times, error));
    return add_tracks(history, runs) ? RK_OK : fail_memory(error);
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->tracks.count; i++) {
        free(history->tracks.at[i].weights);
        free(history->tracks.at[i].latest);
    }
    vec_free(&history->tracks);
    vec_free(&history->series);
    free(history->whole.weights);
    free(history->whole.latest);
    free(history->runs);
    free(history->times);
    free(history->samples);
    free(history->sizes);
    free(history->series_numbers);
}

double mean_over(const double *values, struct range range)
{
    double sum = 0;
    for (size_t column = range.start; column < range.end; column++)
        sum += values[column];
    return sum / (double)MAX(range_length(range), 1);
}

double mean_level(const struct history *history, const struct track *track, struct range range)
{
    double sum = 0;
    for (size_t column = range.start; column < range.end; column++)
        sum += track->weights[column] / history->sizes[column];
    return sum / (double)MAX(range_length(range), 1);
}

double value_of_level(double level)
{
    return log(level + LEVEL_OFFSET);
}

/* A count of samples is Poisson, so a level's variance is the level over the samples in a run. */
double sampling_variance(const struct history *history, const struct track *track,
                         struct range range)
{
    double samples = mean_over(history->samples, range);
    double level = mean_level(history, track, range);
    return samples > 0 ? level / samples / pow(level + LEVEL_OFFSET, 2) : 0;
}
