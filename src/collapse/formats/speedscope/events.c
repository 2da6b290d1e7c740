#include "collapse/formats/speedscope/events.h"

#include "collapse/common/marks.h"

static void collect_marks(const struct group *group, uint32_t position, mark_vec *marks)
{
    const struct speedscope_profile *profile = &group->file->profiles.at[position];
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct speedscope_event *event = &profile->events.at[i];
        if (event->frame >= group->file->frames.count) {
            reading_skip(group->reading,
                         "event %zu of profile %u lacks a type, a time or a listed frame", i + 1,
                         position + 1);
            continue;
        }
        location_id location = group->file->frames.at[event->frame];
        struct mark mark = {.name = location, .is_end = !event->opens};
        mark.call = (struct call){.start = group_offset(group, event->at),
                                  .end = NO_TIME,
                                  .rank = (int64_t)i,
                                  .location = location,
                                  .thread = position};
        profile_allocated(group->reading->profile, vec_push(marks, mark));
    }
}

void speedscope_read_calls(const struct group *group, uint32_t position, call_vec *calls)
{
    struct reading *reading = group->reading;
    mark_vec marks = {0};
    collect_marks(group, position, &marks);
    struct unpaired unpaired = pair_marks(reading->profile, &marks, AWAITS_BEGINNING, calls);
    for (size_t i = 0; i < unpaired.ends; i++)
        reading_skip(reading, "an event of profile %u closes a frame that is not open",
                     position + 1);

    int64_t end = 0;
    bool has_open_calls = false;
    for (size_t i = 0; i < calls->count; i++) {
        end = MAX(end, calls->at[i].start);
        has_open_calls |= calls->at[i].end == NO_TIME;
    }
    if (has_open_calls)
        end = MAX(end, group_offset(group, group->file->profiles.at[position].end));
    size_t unfinished = unpaired.beginnings + finish_calls(calls, end);
    if (unfinished)
        reading_note(
            reading,
            "calls that never close run to the end of their caller, or of profile %u (%zu)",
            position + 1, unfinished);
    vec_free(&marks);
}
