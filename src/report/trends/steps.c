#include "report/trends/steps.h"

#include "report/statistics.h"

#include <math.h>

/* One odd run is no step. */
enum { SHORTEST_SIDE = 2 };

enum { WINDOW_GROWTH = 3, MOST_SPLITS_IN_SERIES = 100 };

/* The score at which a split is worth trying. */
#define WEAK_SCORE 3

/* With few runs, a track's variance leans on what is usual, as if from this many more runs. */
#define PRIOR_DEGREES 4

/* Keeps the scores of runs that are exactly alike finite. */
#define LEAST_VARIANCE 1e-6

/* The median distance between two normal values, in standard deviations. */
#define MEDIAN_DISTANCE 0.954

/* The whole is tested as it was measured, since the sizes are made to cancel its changes. */
static void load_values(struct steps *steps, const struct track *track)
{
    const struct history *history = steps->history;
    for (size_t i = 0; i < history->series.count; i++) {
        struct range series = history->series.at[i];
        double whole = track == &history->whole ? mean_over(track->weights, series) : 0;
        for (size_t column = series.start; column < series.end; column++) {
            double size = whole > 0 ? whole : history->sizes[column];
            double value = value_of_level(track->weights[column] / size);
            steps->values[column] = value;
            steps->sums[column + 1] = steps->sums[column] + value;
            steps->squares[column + 1] = steps->squares[column] + value * value;
        }
    }
}

/* Goes by the distances between neighbours, whose median a few steps hardly move. */
static double rough_variance(const struct steps *steps)
{
    size_t count = 0;
    for (size_t i = 0; i < steps->history->series.count; i++) {
        struct range series = steps->history->series.at[i];
        for (size_t column = series.start + 1; column < series.end; column++)
            steps->scratch[count++] = fabs(steps->values[column] - steps->values[column - 1]);
    }
    return pow(plain_median(steps->scratch, count) / MEDIAN_DISTANCE, 2);
}

bool steps_init(struct steps *steps, const struct history *history, double false_alarm_rate)
{
    size_t columns = history->column_count;
    size_t functions = history->tracks.count / 2;
    *steps = (struct steps){.history = history,
                            .false_alarm_rate = false_alarm_rate,
                            .values = array_new(columns, sizeof(double)),
                            .sums = array_new(columns + 1, sizeof(double)),
                            .squares = array_new(columns + 1, sizeof(double)),
                            .scratch = array_new(columns, sizeof(double))};
    struct weighted *variances = array_new(functions, sizeof *variances);
    bool has_memory = steps->values && steps->sums && steps->squares && steps->scratch && variances;
    for (size_t i = 0; has_memory && i < functions; i++) {
        const struct track *own = &history->tracks.at[2 * i];
        load_values(steps, own);
        struct range all = {0, columns};
        variances[i] =
            (struct weighted){rough_variance(steps) - sampling_variance(history, own, all),
                              sqrt(mean_level(history, own, all))};
    }
    if (has_memory)
        steps->usual_variance = fmax(weighted_median(variances, functions, 0), 0);
    free(variances);
    return has_memory;
}

void steps_free(struct steps *steps)
{
    free(steps->values);
    free(steps->sums);
    free(steps->squares);
    free(steps->scratch);
    vec_free(&steps->found);
    vec_free(&steps->pending);
}

static double mean_value(const struct steps *steps, size_t start, size_t end)
{
    return (steps->sums[end] - steps->sums[start]) / (double)(end - start);
}

/* The sum of the squared distances from the mean. */
static double scatter(const struct steps *steps, size_t start, size_t end)
{
    double sum = steps->sums[end] - steps->sums[start];
    return fmax(steps->squares[end] - steps->squares[start] - sum * sum / (double)(end - start), 0);
}

double split_rise(const struct steps *steps, struct split split)
{
    return mean_value(steps, split.cut, split.end) - mean_value(steps, split.start, split.cut);
}

/* How much of the scatter a split accounts for. */
static double split_gain(const struct steps *steps, struct split split)
{
    double rise = split_rise(steps, split);
    return rise * rise * (double)(split.cut - split.start) * (double)(split.end - split.cut) /
           (double)(split.end - split.start);
}

/* A period that is noisier than the rest of its track is judged by its own noise. */
double split_score(const struct steps *steps, struct split split)
{
    double local = (scatter(steps, split.start, split.cut) + scatter(steps, split.cut, split.end)) /
                   (double)MAX(split.end - split.start - 2, 1);
    double variance = fmax(steps->noise.variance, local);
    return copysign(sqrt(split_gain(steps, split) / variance), split_rise(steps, split));
}

/* The cut with the greatest gain, between windows from that length up. 0 if none passes `least`. */
static size_t best_cut(const struct steps *steps, struct range range, size_t shortest, double least)
{
    size_t best = 0;
    for (size_t cut = range.start + SHORTEST_SIDE; cut + SHORTEST_SIDE <= range.end; cut++) {
        for (size_t window = shortest;; window *= WINDOW_GROWTH) {
            struct split split = {0, cut - MIN(window, cut - range.start), cut,
                                  cut + MIN(window, range.end - cut)};
            double gain = split_gain(steps, split);
            best = gain > least ? cut : best;
            least = fmax(least, gain);
            if (split.start == range.start && split.end == range.end)
                break;
        }
    }
    return best;
}

static bool split_series(struct steps *steps, size_t index, double variance)
{
    struct range series = steps->history->series.at[index];
    steps->pending.count = 0;
    bool has_memory = vec_push(&steps->pending, series);
    for (size_t next = 0;
         has_memory && next < steps->pending.count && next < 2 * MOST_SPLITS_IN_SERIES; next++) {
        struct range range = steps->pending.at[next];
        /* A long range has more places at which noise can look like a step. */
        double least = fmax(WEAK_SCORE * WEAK_SCORE, 3 * log((double)range_length(range)));
        size_t cut = best_cut(steps, range, SHORTEST_SIDE, least * variance);
        has_memory =
            !cut || (vec_push(&steps->found, (struct split){.series = index, .cut = cut}) &&
                     vec_push(&steps->pending, (struct range){range.start, cut}) &&
                     vec_push(&steps->pending, (struct range){cut, range.end}));
    }
    return has_memory;
}

static int by_cut(const void *a, const void *b)
{
    return COMPARE(((const struct split *)a)->cut, ((const struct split *)b)->cut);
}

/* Extends each split to its neighbours, and moves its cut to the best place between them. */
static void settle_splits(struct steps *steps)
{
    struct split *splits = steps->found.at;
    for (size_t i = 0; i < steps->found.count; i++) {
        struct range range = steps->history->series.at[splits[i].series];
        bool follows = i && splits[i - 1].series == splits[i].series;
        if (follows)
            range.start = splits[i - 1].cut;
        if (i + 1 < steps->found.count && splits[i + 1].series == splits[i].series)
            range.end = splits[i + 1].cut;
        size_t cut = best_cut(steps, range, range_length(range), -1);
        splits[i] = (struct split){splits[i].series, range.start, cut, range.end};
        if (follows)
            splits[i - 1].end = cut;
    }
}

/* Pools the scatter between the steps of all series. Each step was placed to fit, which costs a
 * degree of freedom more than its mean does. */
static void estimate_noise(struct steps *steps, struct noise prior)
{
    const struct history *history = steps->history;
    double sum = 0;
    for (size_t i = 0; i < history->series.count; i++)
        sum += scatter(steps, history->series.at[i].start, history->series.at[i].end);
    for (size_t i = 0; i < steps->found.count; i++) {
        struct split split = steps->found.at[i];
        split.end = history->series.at[split.series].end;
        sum -= split_gain(steps, split);
    }
    double degrees = (double)(history->column_count - history->series.count) -
                     2 * (double)steps->found.count + prior.degrees;
    double variance = (sum + prior.variance * prior.degrees) / fmax(degrees, 1);
    steps->noise = (struct noise){fmax(variance, LEAST_VARIANCE), degrees};
}

/* Whether over two thirds of the runs of each side are nearer to its mean than to the other's. */
static bool sides_stand_apart(const struct steps *steps, struct split split)
{
    double rise = split_rise(steps, split);
    double middle = mean_value(steps, split.start, split.cut) + rise / 2;
    size_t before = 0;
    size_t after = 0;
    for (size_t column = split.start; column < split.end; column++) {
        double distance = (steps->values[column] - middle) * rise;
        before += column < split.cut && distance < 0;
        after += column >= split.cut && distance > 0;
    }
    return 3 * before > 2 * (split.cut - split.start) && 3 * after > 2 * (split.end - split.cut);
}

/* Takes back the weakest split of each series, if it fails. Says whether there was any. */
static bool drop_weak_splits(struct steps *steps)
{
    split_vec *found = &steps->found;
    double least = steps->noise.degrees >= 1
                       ? student_quantile(steps->false_alarm_rate / 2, steps->noise.degrees)
                       : (double)INFINITY;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < found->count; first = end) {
        size_t weakest = SIZE_MAX;
        double lowest = (double)INFINITY;
        for (; end < found->count && found->at[end].series == found->at[first].series; end++) {
            double score = fabs(split_score(steps, found->at[end]));
            if (score < lowest && (score < least || !sides_stand_apart(steps, found->at[end]))) {
                weakest = end;
                lowest = score;
            }
        }
        for (size_t i = first; i < end; i++)
            if (i != weakest)
                found->at[kept++] = found->at[i];
    }
    bool has_dropped = kept < found->count;
    found->count = kept;
    return has_dropped;
}

bool find_steps(struct steps *steps, const struct track *track)
{
    const struct history *history = steps->history;
    double sampling = sampling_variance(history, track, (struct range){0, history->column_count});
    struct noise prior = {steps->usual_variance + sampling, PRIOR_DEGREES};
    load_values(steps, track);
    double rough = fmax(rough_variance(steps), LEAST_VARIANCE);
    /* A busy machine moves the whole, and not the levels, so their noise says nothing of it. */
    if (track == &history->whole)
        prior = (struct noise){fmax(rough, sampling), 1};

    steps->found.count = 0;
    for (size_t i = 0; i < history->series.count; i++)
        if (!split_series(steps, i, fmax(rough, sampling / 2)))
            return false;
    vec_sort(&steps->found, by_cut);
    do {
        settle_splits(steps);
        estimate_noise(steps, prior);
    } while (steps->found.count && drop_weak_splits(steps));
    return true;
}
