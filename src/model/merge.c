/* Adding profiles up, and comparing them. */
#include "model/import.h"

static int add_column_like(const struct import *import, int like)
{
    const struct column *column = &import->from->columns.at[like];
    return profile_add_column(import->into, profile_string(import->from, column->name),
                              profile_string(import->from, column->unit));
}

static int matching_column(const struct import *import, int column)
{
    rk_profile *into = import->into;
    const rk_profile *from = import->from;
    if (column == from->weight)
        return into->weight;
    if (column == from->baseline)
        return into->baseline;
    int found = profile_find_column(into, profile_string(from, from->columns.at[column].name));
    bool matches = found != NO_COLUMN && found != into->weight && found != into->baseline &&
                   !strcmp(profile_column_unit(into, found), profile_column_unit(from, column));
    return matches ? found : add_column_like(import, column);
}

static rk_status check_same_unit(const rk_profile *first, const rk_profile *second, rk_error *error)
{
    if (strcmp(rk_profile_unit(first), rk_profile_unit(second)) == 0)
        return RK_OK;
    return fail_with(error, RK_ERROR_DATA,
                     "the units differ: %s, then %s; choose a sample type that both have",
                     rk_profile_unit(first), rk_profile_unit(second));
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

rk_status rk_profile_merge(rk_profile *profile, const rk_profile *other, rk_error *error)
{
    TRY(check_same_unit(profile, other, error));
    if ((profile->baseline == NO_COLUMN) != (other->baseline == NO_COLUMN))
        return fail_with(error, RK_ERROR_DATA,
                         "a differential cannot be merged with a plain profile");
    if (profile->is_chart != other->is_chart ||
        profile_has_step_times(profile) != profile_has_step_times(other))
        return fail_with(error, RK_ERROR_DATA,
                         "a chart can only be merged with one of its own kind");

    struct import import;
    if (import_begin(&import, profile, other)) {
        for (size_t i = 0; i < other->columns.count; i++)
            import.columns[i] = matching_column(&import, (int)i);
        import_samples(&import);
        import_steps(&import);
        merge_provenance(&import);
        if (other->counts == NO_COLUMN || import.columns[other->counts] != profile->counts)
            profile->counts = NO_COLUMN;
        if (profile->baseline != NO_COLUMN)
            profile_set_baseline(profile, profile->baseline);
    }
    return import_end(&import, error);
}

rk_status rk_profile_compare(rk_profile *profile, const rk_profile *before, rk_error *error)
{
    TRY(check_same_unit(before, profile, error));
    if (rk_profile_is_differential(profile) || rk_profile_is_differential(before))
        return fail_with(error, RK_ERROR_DATA, "a differential cannot be one side of another");
    if (profile->is_chart)
        return fail_with(error, RK_ERROR_ARGUMENT, "charts cannot be compared");

    struct import import;
    if (import_begin(&import, profile, before)) {
        import.columns[before->weight] = add_column_like(&import, before->weight);
        if (before->counts != NO_COLUMN) {
            if (before->counts != before->weight)
                import.columns[before->counts] = add_column_like(&import, before->counts);
            profile->baseline_counts = import.columns[before->counts];
        }
        import_samples(&import);
        import_steps(&import);
        profile_set_baseline(profile, import.columns[before->weight]);
    }
    return import_end(&import, error);
}
