/* Bringing one profile's samples into another, to add them up or to compare them. */
#include "model/profile.h"

/* What each thing in `from` is in `into`. */
struct import {
    rk_profile *into;
    const rk_profile *from;
    int *columns; /* NO_COLUMN for those left behind. */
    location_id *locations;
    stack_id *stacks;
    sample_id *samples;
    lane_id first_lane;
};

static string_id import_string(const struct import *import, string_id id)
{
    return symbols_copy_string(&import->into->symbols, &import->from->symbols, id);
}

static void import_stacks(const struct import *import)
{
    struct symbols *symbols = &import->into->symbols;
    const struct symbols *other = &import->from->symbols;
    for (mapping_id id = 1; id < intern_count(&other->mappings); id++)
        symbols_copy_mapping(symbols, other, id);

    const struct stacks *stacks = &import->from->stacks;
    for (stack_id id = 1; id < stacks->entries.count; id++) {
        frame_id frame = stacks_leaf(stacks, id);
        location_id *location = &import->locations[frame_location(frame)];
        if (!*location)
            *location = symbols_copy_location(symbols, other, frame_location(frame));
        import->stacks[id] =
            stacks_add_frame(&import->into->stacks, import->stacks[stacks_parent(stacks, id)],
                             *location | (frame & FRAME_GUESSED));
    }
}

static labels_id import_labels(const struct import *import, labels_id id)
{
    struct labels labels = profile_labels(import->from, id);
    struct label *copies = array_new(labels.count, sizeof *copies);
    if (!profile_allocated(import->into, copies))
        return 0;
    for (size_t i = 0; i < labels.count; i++) {
        copies[i] = labels.at[i];
        copies[i].key = import_string(import, labels.at[i].key);
        copies[i].text = import_string(import, labels.at[i].text);
        copies[i].unit = import_string(import, labels.at[i].unit);
    }
    id = profile_add_labels(import->into, copies, labels.count);
    free(copies);
    return id;
}

static join_id import_join(const struct import *import, join_id id)
{
    struct join join = profile_join(import->from, id);
    join.marker = import_string(import, join.marker);
    return profile_add_join(import->into, join);
}

static void import_samples(const struct import *import)
{
    const rk_profile *from = import->from;
    for (sample_id id = 0; id < from->samples.count; id++) {
        struct sample sample = from->samples.at[id];
        sample.stack = import->stacks[sample.stack];
        sample.labels = sample.labels ? import_labels(import, sample.labels) : 0;
        sample.join = sample.join ? import_join(import, sample.join) : 0;
        sample.lane += import->into->keeps_threads ? import->first_lane : 0;
        sample.addresses = evidence_copy_addresses(import->into, from, sample.addresses);
        import->samples[id] = profile_add_sample(import->into, sample);
        evidence_add_sighting(import->into, import->samples[id],
                              evidence_sighting(&from->evidence, id));
        for (size_t i = 0; i < from->columns.count; i++) {
            const struct column *column = &from->columns.at[i];
            if (import->columns[i] != NO_COLUMN)
                profile_add_value(import->into, import->samples[id], import->columns[i],
                                  column_decimal(column, value_at(&column->values, id)));
        }
    }
}

/* Each recording's threads stay its own, and its times count from its own start. A chart with
 * neither carries on where the first ended. */
static void import_lanes(struct import *import)
{
    rk_profile *into = import->into;
    const rk_profile *from = import->from;
    struct timeline *timeline = &into->timeline;
    if (from->timeline.has_extent)
        timeline_extend(into, from->timeline.extent);
    if (!timeline->lanes.count && !from->timeline.lanes.count && !profile_has_step_times(from))
        return;
    import->first_lane = (lane_id)MAX(MAX(timeline->lanes.count, into->lane_count), 1);
    size_t count = import->first_lane + MAX(MAX(from->timeline.lanes.count, from->lane_count), 1);
    if (!profile_allocated(into, vec_reserve(&timeline->lanes, count)))
        return;
    for (lane_id id = (lane_id)timeline->lanes.count; id < count; id++) {
        struct lane lane = id < import->first_lane ? timeline_lane(into, id)
                                                   : timeline_lane(from, id - import->first_lane);
        lane.name = import_string(import, lane.name);
        timeline->lanes.at[timeline->lanes.count++] = lane;
    }
}

static void import_steps(const struct import *import)
{
    const rk_profile *from = import->from;
    for (size_t id = 0; id < from->steps.count; id++) {
        struct step step = from->steps.at[id];
        step.sample = import->samples[step.sample];
        step.lane += import->first_lane;
        profile_add_step(import->into, step);
        if (profile_has_step_times(from))
            profile_set_step_time(import->into, from->timeline.times.at[id]);
        for (size_t i = 0; i < from->columns.count; i++) {
            const struct column *column = &from->columns.at[i];
            if (import->columns[i] != NO_COLUMN)
                profile_set_step_value(import->into, import->columns[i],
                                       column_decimal(column, value_at(&column->step_values, id)));
        }
    }
}

static void import_strings(const struct import *import, id_vec *into, const id_vec *from)
{
    for (size_t i = 0; i < from->count; i++)
        profile_allocated(import->into, vec_push(into, import_string(import, from->at[i])));
}

static bool import_begin(struct import *import, rk_profile *into, const rk_profile *from)
{
    *import = (struct import){
        .into = into,
        .from = from,
        .columns = array_new(from->columns.count, sizeof *import->columns),
        .locations = array_new(intern_count(&from->symbols.locations), sizeof(location_id)),
        .stacks = array_new(from->stacks.entries.count, sizeof(stack_id)),
        .samples = array_new(from->samples.count, sizeof(sample_id)),
    };
    if (!profile_allocated(into, import->columns && import->locations && import->stacks &&
                                     import->samples))
        return false;
    for (size_t i = 0; i < from->columns.count; i++)
        import->columns[i] = NO_COLUMN;
    into->is_reshaped |= from->is_reshaped;
    import_lanes(import);
    import_stacks(import);
    import_strings(import, &into->notes, &from->notes);
    return true;
}

static rk_status import_end(struct import *import, rk_error *error)
{
    free(import->columns);
    free(import->locations);
    free(import->stacks);
    free(import->samples);
    return profile_check(import->into, error);
}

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
