#include "model/import.h"

#include "model/sample_types.h"

string_id import_string(const struct import *import, string_id id)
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
        sample.lane = import->into->keeps_threads ? sample.lane + import->first_lane : 0;
        sample.addresses = evidence_copy_addresses(import->into, from, sample.addresses);
        import->samples[id] = profile_add_sample(import->into, sample);
    }
    evidence_copy_times(import->into, &from->evidence, import->samples);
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
    size_t least = into->samples.count ? 1 : 0;
    import->first_lane = (lane_id)MAX(MAX(timeline->lanes.count, into->lane_count), least);
    size_t count = import->first_lane + MAX(MAX(from->timeline.lanes.count, from->lane_count), 1);
    if (!profile_allocated(into, vec_reserve(&timeline->lanes, count)))
        return;
    for (lane_id id = (lane_id)timeline->lanes.count; id < count; id++) {
        struct lane lane = id < import->first_lane ? timeline_lane(into, id)
                                                   : timeline_lane(from, id - import->first_lane);
        if (id >= import->first_lane)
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
    }
}

void import_strings(const struct import *import, id_vec *into, const id_vec *from)
{
    for (size_t i = 0; i < from->count; i++)
        profile_allocated(import->into, vec_push(into, import_string(import, from->at[i])));
}

/* Runs of one program tend to say the same, and once is enough. */
static void import_new_strings(const struct import *import, id_vec *into, const id_vec *from)
{
    for (size_t i = 0; i < from->count; i++) {
        string_id id = import_string(import, from->at[i]);
        size_t at = 0;
        while (at < into->count && into->at[at] != id)
            at++;
        if (at == into->count)
            profile_allocated(import->into, vec_push(into, id));
    }
}

static void import_history(const struct import *import)
{
    rk_profile *into = import->into;
    const rk_profile *from = import->from;
    into->is_reshaped |= from->is_reshaped;
    into->is_cut_off |= from->is_cut_off;
    into->whole_records += from->whole_records;
    into->damaged_records += from->damaged_records;
    import_strings(import, &into->notes, &from->notes);
    import_strings(import, &into->sources, &from->sources);
    import_new_strings(import, &into->selections, &from->selections);
    for (size_t i = 0; i < from->comparison.former_names.count; i++) {
        struct former_name former = from->comparison.former_names.at[i];
        former = (struct former_name){import_string(import, former.before),
                                      import_string(import, former.now)};
        profile_allocated(into, vec_push(&into->comparison.former_names, former));
    }
}

bool import_begin(struct import *import, rk_profile *into, const rk_profile *from)
{
    *import = (struct import){
        .into = into,
        .from = from,
        .locations = array_new(intern_count(&from->symbols.locations), sizeof(location_id)),
        .stacks = array_new(from->stacks.entries.count, sizeof(stack_id)),
        .samples = array_new(from->samples.count, sizeof(sample_id)),
        .first_step = into->steps.count,
    };
    if (!profile_allocated(into, import->locations && import->stacks && import->samples))
        return false;
    import_lanes(import);
    import_stacks(import);
    import_history(import);
    import_samples(import);
    import_steps(import);
    return profile_check(into, NULL) == RK_OK;
}

int import_new_column(const struct import *import, int column)
{
    const struct column *like = &import->from->columns.at[column];
    int added = profile_add_column(import->into, profile_string(import->from, like->name),
                                   profile_string(import->from, like->unit));
    import_column(import, column, added);
    return added;
}

void import_column(const struct import *import, int source, int target)
{
    rk_profile *into = import->into;
    if (into->fault != RK_OK)
        return;
    const struct column *from = &import->from->columns.at[source];
    struct column *column = &into->columns.at[target];
    int64_t factor = sample_type_convert(into, target, profile_string(import->from, from->unit));
    int64_t digits = 0;
    if (__builtin_mul_overflow(from->magnitude, factor, &digits))
        sample_type_fault(into, RK_ERROR_LIMIT);
    for (sample_id id = 0; into->fault == RK_OK && id < from->values.count; id++)
        profile_add_value(into, import->samples[id], target,
                          column_decimal(from, from->values.at[id] * factor));
    for (size_t i = 0; into->fault == RK_OK && i < from->step_values.count; i++) {
        bool fits = !__builtin_mul_overflow(from->step_values.at[i], factor, &digits);
        sample_type_fault(into, fits ? column_set_step_value(column, import->first_step + i,
                                                             column_decimal(from, digits))
                                     : RK_ERROR_LIMIT);
    }
}

rk_status import_end(struct import *import, rk_error *error)
{
    free(import->locations);
    free(import->stacks);
    free(import->samples);
    return profile_check(import->into, error);
}
