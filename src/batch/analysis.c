#include "batch/analysis.h"

#include <math.h>

static int by_time(const void *first, const void *second)
{
    const struct listing *a = *(const struct listing *const *)first;
    const struct listing *b = *(const struct listing *const *)second;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->turn, b->turn);
}

static int by_turn(const void *first, const void *second)
{
    return COMPARE((*(const struct listing *const *)first)->turn,
                   (*(const struct listing *const *)second)->turn);
}

/* Series are numbered in the order of their names, and the runs are then put oldest first. */
static bool choose_runs(struct table *table, const struct catalog *catalog, size_t kind)
{
    size_t *numbers = array_new(intern_count(&catalog->series), sizeof *numbers);
    bool has_memory = numbers != NULL;
    for (size_t i = 0; has_memory && i < catalog->listings.count; i++)
        if (is_run_of(&catalog->listings.at[i], kind) && !catalog->listings.at[i].is_partial)
            has_memory = vec_push(&table->listings, &catalog->listings.at[i]);
    vec_sort(&table->listings, by_turn);
    for (size_t i = 0; has_memory && i < table->listings.count; i++) {
        uint32_t series = table->listings.at[i]->series;
        if (!i || series != vec_last(&table->series))
            has_memory = vec_push(&table->series, series);
        numbers[series] = table->series.count - 1;
    }
    vec_sort(&table->listings, by_time);
    for (size_t i = 0; has_memory && i < table->listings.count; i++)
        has_memory = vec_push(&table->series_of_runs, numbers[table->listings.at[i]->series]);
    free(numbers);
    return has_memory;
}

static rk_status add_run(struct table *table, const struct catalog *catalog,
                         const struct listing *listing, struct record *record, rk_error *error)
{
    double scale = scale_to_kind(catalog, listing);
    TRY(catalog_load(catalog, listing->stem, record, error));
    TRY(rk_runs_add_run(table->runs, listing->total * scale, listing->samples, error));
    struct buffer name = {0};
    struct recorded_function function;
    rk_status status = RK_OK;
    for (struct span rest = record->functions;
         status == RK_OK && take_function(&rest, &function);) {
        buffer_clear(&name);
        buffer_add(&name, function.name);
        status = name.failed
                     ? fail_memory(error)
                     : rk_runs_add_function(table->runs, buffer_text(&name), function.own * scale,
                                            function.total * scale, error);
    }
    buffer_free(&name);
    return status;
}

static rk_status fill_table(struct table *table, const struct catalog *catalog, rk_error *error)
{
    struct record record = {0};
    double *times = array_new(table->listings.count, sizeof *times);
    rk_status status = times ? rk_runs_new(&table->runs, error) : fail_memory(error);
    for (size_t i = 0; status == RK_OK && i < table->listings.count; i++) {
        times[i] = table->listings.at[i]->time;
        status = add_run(table, catalog, table->listings.at[i], &record, error);
    }
    if (status == RK_OK)
        status = rk_runs_match(table->runs, error);
    if (status == RK_OK)
        status =
            rk_trends_find(&table->trends, table->runs, table->series_of_runs.at, times, error);
    free(times);
    buffer_free(&record.text);
    return status;
}

static bool add_discoveries(struct analysis *analysis, const struct table *table, bool is_outlier)
{
    for (size_t i = 0;; i++) {
        struct discovery discovery = {
            .table = table,
            .finding = (is_outlier ? rk_trends_outlier : rk_trends_change)(table->trends, i),
            .is_outlier = is_outlier,
            .order = analysis->discoveries.count};
        if (!discovery.finding)
            return true;
        /* The profiles that --series does not match have nothing in common to stand apart by. */
        if (analysis->catalog->site->settings->series && is_outlier &&
            !discovery_start(&discovery)->series)
            continue;
        if (!vec_push(&analysis->discoveries, discovery))
            return false;
    }
}

static int by_size(const void *first, const void *second)
{
    const struct discovery *a = first;
    const struct discovery *b = second;
    int order = COMPARE(a->is_outlier, b->is_outlier);
    if (!order)
        order = COMPARE(fabs(rk_finding_points(b->finding)), fabs(rk_finding_points(a->finding)));
    return order ? order : COMPARE(a->order, b->order);
}

rk_status analysis_init(struct analysis *analysis, const struct catalog *catalog, rk_error *error)
{
    *analysis = (struct analysis){.catalog = catalog};
    if (!vec_extend(&analysis->tables, catalog->kinds.count))
        return fail_memory(error);
    for (size_t kind = 0; kind < catalog->kinds.count; kind++) {
        struct table *table = &analysis->tables.at[kind];
        table->kind = &catalog->kinds.at[kind];
        if (!choose_runs(table, catalog, kind))
            return fail_memory(error);
        TRY(fill_table(table, catalog, error));
        if (!add_discoveries(analysis, table, false) || !add_discoveries(analysis, table, true))
            return fail_memory(error);
    }
    vec_sort(&analysis->discoveries, by_size);
    return RK_OK;
}

void analysis_free(struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->tables.count; i++) {
        struct table *table = &analysis->tables.at[i];
        rk_trends_free(table->trends);
        rk_runs_free(table->runs);
        vec_free(&table->listings);
        vec_free(&table->series);
        vec_free(&table->series_of_runs);
    }
    for (size_t i = 0; i < analysis->discoveries.count; i++)
        buffer_free(&analysis->discoveries.at[i].files);
    vec_free(&analysis->tables);
    vec_free(&analysis->discoveries);
}

const char *discovery_function(const struct discovery *discovery)
{
    size_t row = rk_finding_row(discovery->finding);
    return row == RK_TRENDS_WHOLE ? "all" : rk_runs_function(discovery->table->runs, row);
}

const struct listing *discovery_start(const struct discovery *discovery)
{
    return discovery->table->listings.at[rk_finding_first_run(discovery->finding)];
}

const char *discovery_series(const struct analysis *analysis, const struct discovery *discovery,
                             size_t index)
{
    size_t number = rk_finding_series(discovery->finding, RK_FINDING_AFTER, index);
    return number == SIZE_MAX
               ? NULL
               : intern_key(&analysis->catalog->series, discovery->table->series.at[number]).at;
}
