#include "model/merge.h"

#include "model/import.h"
#include "model/sample_types.h"
#include "model/sampling.h"

#include <rekindle/runs.h>

/* Each run takes one of the profile's limited number of columns. */
enum { MOST_RUNS = 100 };

static bool is_side(const rk_profile *profile, int column)
{
    return column == profile->weight || column == profile->baseline;
}

void profile_forget_runs(rk_profile *profile)
{
    for (; profile->comparison.runs.count; profile->comparison.runs.count--)
        if (!is_side(profile, vec_last(&profile->comparison.runs).column))
            sample_type_remove(profile, vec_last(&profile->comparison.runs).column);
}

static void copy_provenance(const struct import *import)
{
    struct provenance *into = &import->into->provenance;
    const struct provenance *from = &import->from->provenance;
    *into = *from;
    into->period_type = import_string(import, from->period_type);
    into->period_unit = import_string(import, from->period_unit);
    into->default_type = import_string(import, from->default_type);
    into->doc_url = import_string(import, from->doc_url);
    into->comments = (id_vec){0};
    import_strings(import, &into->comments, &from->comments);
}

static void copy_runs(const struct import *import)
{
    for (size_t i = 0; i < import->from->comparison.runs.count; i++) {
        struct compared_run run = import->from->comparison.runs.at[i];
        run.source = import_string(import, run.source);
        profile_allocated(import->into, vec_push(&import->into->comparison.runs, run));
    }
}

rk_status rk_profile_copy(rk_profile **copy, const rk_profile *from, rk_error *error)
{
    rk_profile *into = profile_new();
    *copy = NULL;
    if (!into)
        return fail_memory(error);
    into->format = from->format;
    into->timeline.is_kept = from->timeline.is_kept;
    into->weight = from->weight;
    into->baseline = from->baseline;
    into->counts = from->counts;
    into->baseline_counts = from->baseline_counts;
    into->is_chart = from->is_chart;
    into->keeps_threads = from->keeps_threads;
    into->evidence.is_kept = from->evidence.is_kept;
    struct import import;
    if (import_begin(&import, into, from)) {
        into->timeline.other_unit = import_string(&import, from->timeline.other_unit);
        for (size_t i = 0; i < from->columns.count; i++)
            import_new_column(&import, (int)i);
        copy_provenance(&import);
        copy_runs(&import);
    }
    rk_status status = import_end(&import, error);
    if (status == RK_OK)
        *copy = into;
    else
        rk_profile_free(into);
    return status;
}

typedef rk_status combine_fn(rk_profile *profile, const rk_profile *other, rk_error *error);

/* An import reads one profile while it grows another, so the two cannot be the same. */
static rk_status combine_with_itself(combine_fn *combine, rk_profile *profile, rk_error *error)
{
    rk_profile *copy = NULL;
    rk_status status = rk_profile_copy(&copy, profile, error);
    if (status == RK_OK)
        status = combine(profile, copy, error);
    rk_profile_free(copy);
    return status;
}

/* Steps with times and steps without cannot share a timeline, nor can two kinds of axis. */
static bool timelines_agree(const rk_profile *a, const rk_profile *b)
{
    if (!a->steps.count && !b->steps.count)
        return true;
    return profile_has_step_times(a) == profile_has_step_times(b) &&
           span_equal(profile_string(a, a->timeline.other_unit),
                      profile_string(b, b->timeline.other_unit));
}

/* The column of `other` that continues one of `profile`, or NO_COLUMN. */
static int find_counterpart(const rk_profile *profile, int column, const rk_profile *other)
{
    if (column == profile->weight)
        return other->weight;
    if (column == profile->baseline)
        return other->baseline;
    if (column == profile->baseline_counts)
        return other->baseline_counts;
    int found =
        profile_find_column(other, profile_string(profile, profile->columns.at[column].name));
    if (found != NO_COLUMN && sample_types_match(profile, column, other, found))
        return found;
    return column == profile->counts && other->counts != other->weight ? other->counts : NO_COLUMN;
}

/* A type that only one of the two has is dropped. Its sum would pass the other's part off as 0. */
static void merge_columns(const struct import *import)
{
    rk_profile *into = import->into;
    const rk_profile *from = import->from;
    for (int column = (int)into->columns.count - 1; column >= 0; column--) {
        int source = find_counterpart(into, column, from);
        if (source == NO_COLUMN) {
            profile_note(into, "left out the sample type '%s', which not every input has",
                         profile_string(into, into->columns.at[column].name).at);
            sample_type_remove(into, column);
            continue;
        }
        import_column(import, source, column);
        if (column == into->counts && source != from->counts)
            into->counts = NO_COLUMN;
        if (column == into->baseline_counts && source != from->baseline_counts)
            into->baseline_counts = NO_COLUMN;
    }
}

static void merge_provenance(const struct import *import)
{
    struct provenance *into = &import->into->provenance;
    const struct provenance *from = &import->from->provenance;
    import_strings(import, &into->comments, &from->comments);
    if (from->time_nanos && (!into->time_nanos || from->time_nanos < into->time_nanos))
        into->time_nanos = from->time_nanos;
    if (__builtin_add_overflow(into->duration_nanos, from->duration_nanos, &into->duration_nanos))
        into->duration_nanos = 0;
}

static rk_status merge(rk_profile *profile, const rk_profile *other, rk_error *error)
{
    TRY(sample_types_check(profile, other, error));
    if ((profile->baseline == NO_COLUMN) != (other->baseline == NO_COLUMN))
        return fail_with(error, RK_ERROR_DATA,
                         "a differential cannot be merged with a plain profile");
    if (profile->is_chart != other->is_chart || !timelines_agree(profile, other))
        return fail_with(error, RK_ERROR_DATA,
                         "a chart can only be merged with one of its own kind");

    profile_forget_runs(profile);
    profile->comparison.verdict = (struct verdict){0};
    struct import import;
    if (import_begin(&import, profile, other)) {
        merge_columns(&import);
        merge_provenance(&import);
        if (profile->baseline != NO_COLUMN)
            profile_set_baseline(profile, profile->baseline);
    }
    return import_end(&import, error);
}

rk_status rk_profile_merge(rk_profile *profile, const rk_profile *other, rk_error *error)
{
    return profile == other ? combine_with_itself(merge, profile, error)
                            : merge(profile, other, error);
}

/* Records a plain profile as a run, whose weights are in `column` and still in their own unit. */
static void record_run(rk_profile *differential, const rk_profile *run, enum side side, int column)
{
    struct compared_run record = {
        .side = side,
        .column = column,
        /* Nothing says how much a file has lost that was cut off. */
        .damage = run->is_cut_off ? 1 : rk_profile_damage(run),
        .whole = rk_profile_total(run),
        .sample_weight = sample_weight(run, run->weight, run->counts),
    };
    if (run->sources.count)
        record.source =
            symbols_add_string(&differential->symbols, profile_string(run, run->sources.at[0]));
    profile_allocated(differential, vec_push(&differential->comparison.runs, record));
}

/* Gives both sides and all their runs the finest unit that any has, and the sides one scale. */
static void settle_units(rk_profile *profile, int baseline)
{
    if (profile->fault != RK_OK)
        return;
    const struct column *columns = profile->columns.at;
    sample_type_convert(profile, profile->weight, profile_string(profile, columns[baseline].unit));
    struct span finest = profile_string(profile, columns[profile->weight].unit);
    sample_type_convert(profile, baseline, finest);
    for (size_t i = 0; i < profile->comparison.runs.count; i++)
        sample_type_convert(profile, profile->comparison.runs.at[i].column, finest);
    profile_set_baseline(profile, baseline);
}

static rk_status check_comparable(const rk_profile *before, const rk_profile *after,
                                  const rk_profile *added, rk_error *error)
{
    TRY(sample_types_check(before, after, error));
    if (rk_profile_is_differential(added))
        return fail_with(error, RK_ERROR_DATA, "a differential cannot be one side of another");
    if (after->is_chart)
        return fail_with(error, RK_ERROR_ARGUMENT, "charts cannot be compared");
    if (!timelines_agree(before, after))
        return fail_with(error, RK_ERROR_DATA, "not every run has the times of its samples");
    return RK_OK;
}

static rk_status compare(rk_profile *profile, const rk_profile *before, rk_error *error)
{
    const rk_profile *suspect = rk_profile_is_differential(profile) ? profile : before;
    TRY(check_comparable(before, profile, suspect, error));
    record_run(profile, profile, SIDE_AFTER, profile->weight);
    struct import import;
    if (import_begin(&import, profile, before)) {
        int baseline = import_new_column(&import, before->weight);
        if (before->counts != NO_COLUMN)
            profile->baseline_counts = before->counts == before->weight
                                           ? baseline
                                           : import_new_column(&import, before->counts);
        record_run(profile, before, SIDE_BEFORE, baseline);
        settle_units(profile, baseline);
    }
    return import_end(&import, error);
}

rk_status rk_profile_compare(rk_profile *profile, const rk_profile *before, rk_error *error)
{
    return profile == before ? combine_with_itself(compare, profile, error)
                             : compare(profile, before, error);
}

/* A side's first run has so far shared the side's column, which is about to become a sum. */
static void separate_first_run(rk_profile *profile, int side_column)
{
    struct compared_run *run = &profile->comparison.runs.at[side_column == profile->baseline];
    if (run->column != side_column)
        return;
    run->column = profile_add_column(profile, SPAN("run"), SPAN(""));
    if (profile->fault != RK_OK)
        return;
    const struct column *side = &profile->columns.at[side_column];
    struct column *copy = &profile->columns.at[run->column];
    copy->unit = side->unit;
    for (sample_id id = 0; id < side->values.count; id++)
        profile_add_value(profile, id, run->column, column_decimal(side, side->values.at[id]));
    for (size_t i = 0; profile->fault == RK_OK && i < side->step_values.count; i++)
        sample_type_fault(
            profile, column_set_step_value(copy, i, column_decimal(side, side->step_values.at[i])));
}

/* Only the weights and the counts are summed over runs, so any other type would be of one run. */
static void remove_other_types(rk_profile *profile)
{
    for (int column = (int)profile->columns.count - 1; column >= 0; column--)
        if (!is_side(profile, column) && column != profile->counts &&
            column != profile->baseline_counts)
            sample_type_remove(profile, column);
}

static void add_run_to_side(const struct import *import, enum side side)
{
    rk_profile *profile = import->into;
    const rk_profile *run = import->from;
    int weights = side == SIDE_BEFORE ? profile->baseline : profile->weight;
    int *counts = side == SIDE_BEFORE ? &profile->baseline_counts : &profile->counts;
    separate_first_run(profile, weights);
    import_column(import, run->weight, weights);
    record_run(profile, run, side, import_new_column(import, run->weight));
    if (*counts == weights && run->counts != run->weight)
        *counts = NO_COLUMN;
    else if (*counts != weights && *counts != NO_COLUMN && run->counts == NO_COLUMN)
        sample_type_remove(profile, *counts);
    else if (*counts != weights && *counts != NO_COLUMN)
        import_column(import, run->counts, *counts);
    settle_units(profile, profile->baseline);
}

rk_status rk_profile_add_run(rk_profile *differential, const rk_profile *run, bool is_before,
                             rk_error *error)
{
    enum side side = is_before ? SIDE_BEFORE : SIDE_AFTER;
    size_t count = 0;
    for (size_t i = 0; i < differential->comparison.runs.count; i++)
        count += differential->comparison.runs.at[i].side == side;
    if (!count)
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "runs can only be added to a result of rk_profile_compare()");
    if (count == MOST_RUNS)
        return fail_with(error, RK_ERROR_LIMIT, "more runs on one side than the limit of %d",
                         MOST_RUNS);
    TRY(check_comparable(differential, run, run, error));

    if (differential->comparison.runs.count == SIDE_COUNT)
        remove_other_types(differential);
    struct import import;
    if (import_begin(&import, differential, run))
        add_run_to_side(&import, side);
    return import_end(&import, error);
}
