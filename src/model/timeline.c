#include "model/profile.h"

#include "util/units.h"

#include <math.h>

enum { OTHER_UNIT_SCALE = 6 };

static const struct lane UNKNOWN_THREAD = {.process_id = NO_ID, .thread_id = NO_ID};

void timeline_free(struct timeline *timeline)
{
    vec_free(&timeline->lanes);
    intern_free(&timeline->thread_keys);
    vec_free(&timeline->lanes_of_keys);
    vec_free(&timeline->times);
}

lane_id timeline_add_thread(rk_profile *profile, const struct thread_facts *thread)
{
    struct timeline *timeline = &profile->timeline;
    string_id name = symbols_add_string(&profile->symbols, thread->name);
    const int64_t key[] = {thread->process_id, thread->thread_id, (int64_t)thread->part,
                           thread->thread_id == NO_ID ? name : 0};
    uint32_t id = intern_add(&timeline->thread_keys, BYTES_OF(key));
    if (!profile_allocated(profile, id && profile->fault == RK_OK))
        return 0;
    if (id > timeline->lanes_of_keys.count) {
        struct lane lane = {name, thread->process_id, thread->thread_id, 0};
        if (!profile_allocated(profile,
                               vec_push(&timeline->lanes_of_keys, (lane_id)timeline->lanes.count) &&
                                   vec_push(&timeline->lanes, lane)))
            return 0;
    }
    lane_id lane = timeline->lanes_of_keys.at[id - 1];
    if (name)
        timeline->lanes.at[lane].name = name;
    return lane;
}

struct lane timeline_lane(const rk_profile *profile, lane_id lane)
{
    const struct timeline *timeline = &profile->timeline;
    return lane < timeline->lanes.count ? timeline->lanes.at[lane] : UNKNOWN_THREAD;
}

bool timeline_has_threads(const rk_profile *profile)
{
    for (size_t i = 0; i < profile->timeline.lanes.count; i++) {
        const struct lane *lane = &profile->timeline.lanes.at[i];
        if (lane->name || lane->thread_id != NO_ID || lane->process_id != NO_ID)
            return true;
    }
    return false;
}

void timeline_describe_lane(const rk_profile *profile, lane_id lane, struct buffer *text)
{
    struct lane thread = timeline_lane(profile, lane);
    int64_t id = thread.thread_id == NO_ID ? thread.process_id : thread.thread_id;
    buffer_add(text, profile_string(profile, thread.name));
    if (id != NO_ID)
        buffer_printf(text, thread.name ? " (%jd)" : "thread %jd", (intmax_t)id);
}

static void refuse_time(rk_profile *profile)
{
    profile_fault(profile, RK_ERROR_LIMIT, "a time is past the limit of 2^62 nanoseconds");
}

void timeline_extend(rk_profile *profile, struct interval interval)
{
    struct timeline *timeline = &profile->timeline;
    wide_int start = interval.start;
    wide_int end = start + interval.length;
    if (timeline->has_extent) {
        start = MIN(start, timeline->extent.start);
        end = MAX(end, timeline->extent.start + timeline->extent.length);
    }
    /* This leaves room to add any two times or lengths without a check. */
    const int64_t limit = INT64_MAX / 2;
    if (interval.length < 0 || start < -limit || end > limit || end - start > limit) {
        refuse_time(profile);
        return;
    }
    timeline->has_extent = true;
    timeline->extent = (struct interval){(int64_t)start, (int64_t)(end - start)};
}

void timeline_close(rk_profile *profile)
{
    struct timeline *timeline = &profile->timeline;
    if (!profile_has_step_times(profile))
        return;
    while (timeline->lanes.count < profile->lane_count)
        if (!profile_allocated(profile, vec_push(&timeline->lanes, UNKNOWN_THREAD)))
            return;
    for (size_t i = 0; i < timeline->lanes.count; i++)
        timeline->lanes.at[i].recording_length = timeline->extent.start + timeline->extent.length;
}

bool timeline_has_clock(const rk_profile *profile)
{
    return profile->timeline.has_extent && !profile->timeline.other_unit;
}

int64_t timeline_ticks(rk_profile *profile, struct decimal amount, int column)
{
    if (profile->fault != RK_OK)
        return 0;
    const char *name = profile_column_unit(profile, column);
    const struct unit *unit = unit_named(span_of(name));
    wide_int ticks = amount.digits;
    int scale = amount.scale;
    if (unit_is_time(unit)) {
        ticks *= unit->size;
    } else {
        profile->timeline.other_unit = symbols_add_string(&profile->symbols, span_of(name));
        scale -= OTHER_UNIT_SCALE;
    }
    for (; scale; scale += scale < 0 ? 1 : -1)
        ticks = scale < 0 ? ticks * 10 : ticks / 10;
    if (ticks == (int64_t)ticks)
        return (int64_t)ticks;
    refuse_time(profile);
    return 0;
}

double timeline_ticks_per_digit(const rk_profile *profile, int column)
{
    struct span name = span_of(profile_column_unit(profile, column));
    const struct unit *unit = unit_named(name);
    int scale = profile->columns.at[column].scale;
    string_id other_unit = profile->timeline.other_unit;
    if (other_unit)
        return span_equal(name, profile_string(profile, other_unit))
                   ? pow(10, OTHER_UNIT_SCALE - scale)
                   : 0;
    return unit_is_time(unit) ? (double)unit->size / pow(10, scale) : 0;
}

/* Replaces an array of `*count` items with the chosen ones. Those past its end are zero. */
static bool gather(void *address_of_items, size_t *count, size_t *capacity, size_t item_size,
                   const uint32_t *indexes, size_t kept)
{
    if (!*count)
        return true;
    char *gathered = array_new(kept, item_size);
    if (!gathered)
        return false;
    char *items = NULL;
    memcpy(&items, address_of_items, sizeof items);
    for (size_t i = 0; i < kept; i++)
        if (indexes[i] < *count)
            memcpy(gathered + i * item_size, items + indexes[i] * item_size, item_size);
    free(items);
    memcpy(address_of_items, &gathered, sizeof gathered);
    *count = *capacity = kept;
    return true;
}

#define GATHER(vec, indexes, kept)                                                                 \
    gather(&(vec)->at, &(vec)->count, &(vec)->capacity, sizeof *(vec)->at, (indexes), (kept))

void timeline_keep_steps(rk_profile *profile, const uint32_t *indexes, size_t count)
{
    bool has_memory =
        GATHER(&profile->steps, indexes, count) && GATHER(&profile->timeline.times, indexes, count);
    for (size_t i = 0; has_memory && i < profile->columns.count; i++)
        has_memory = GATHER(&profile->columns.at[i].step_values, indexes, count);
    profile_allocated(profile, has_memory);
}
