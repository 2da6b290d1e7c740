#include "report/trends/findings.h"

#include <math.h>

struct rk_trends {
    struct history history;
    finding_vec changes;
    finding_vec outliers;
    bool has_compared_series;
};

static int by_size(const void *first, const void *second)
{
    const struct rk_finding *a = first;
    const struct rk_finding *b = second;
    int order = COMPARE(fabs(rk_finding_points(b)), fabs(rk_finding_points(a)));
    order = order ? order : COMPARE(rk_finding_first_run(a), rk_finding_first_run(b));
    return order ? order : COMPARE(a->track->row, b->track->row);
}

static rk_status find(rk_trends *trends, rk_error *error)
{
    if (!find_changes(&trends->changes, &trends->history))
        return fail_memory(error);
    keep_causes(&trends->changes, NULL);
    if (!find_outliers(&trends->outliers, &trends->history, &trends->has_compared_series))
        return fail_memory(error);
    keep_causes(&trends->outliers, &trends->changes);
    vec_sort(&trends->changes, by_size);
    vec_sort(&trends->outliers, by_size);
    return RK_OK;
}

rk_status rk_trends_find(rk_trends **trends, const rk_runs *runs, const size_t *series,
                         const double *times, rk_error *error)
{
    *trends = NULL;
    rk_trends *made = calloc(1, sizeof *made);
    if (!made)
        return fail_memory(error);
    rk_status status = history_init(&made->history, runs, series, times, error);
    if (status == RK_OK)
        status = find(made, error);
    if (status == RK_OK)
        *trends = made;
    else
        rk_trends_free(made);
    return status;
}

void rk_trends_free(rk_trends *trends)
{
    if (!trends)
        return;
    findings_free(&trends->changes);
    findings_free(&trends->outliers);
    history_free(&trends->history);
    free(trends);
}

const rk_finding *rk_trends_change(const rk_trends *trends, size_t index)
{
    return index < trends->changes.count ? &trends->changes.at[index] : NULL;
}

const rk_finding *rk_trends_outlier(const rk_trends *trends, size_t index)
{
    return index < trends->outliers.count ? &trends->outliers.at[index] : NULL;
}

size_t rk_trends_row(const rk_trends *trends, size_t index)
{
    const struct history *history = &trends->history;
    return index < history->tracks.count / 2 ? history->tracks.at[2 * index].row : SIZE_MAX;
}

size_t rk_trends_left_out(const rk_trends *trends)
{
    return trends->history.left_out;
}

bool rk_trends_compared_series(const rk_trends *trends)
{
    return trends->has_compared_series;
}
