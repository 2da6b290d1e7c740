/* speedscope's own format: profiles, most often one for each thread, over one list of frames. A
 * profile is either weighted samples, or events that open and close calls. */
#include "collapse/common/json_head.h"
#include "collapse/common/tracer.h"
#include "collapse/formats/speedscope/measures.h"
#include "collapse/reader.h"

#define NO_SUCH_STACK UINT32_MAX

/* The profiles that share a column. */
struct group {
    struct reading *reading;
    const struct speedscope *file;
    int column;
    size_t size;
    bool has_events;
    struct decimal origin; /* The earliest of those. */
};

static bool is_earlier(struct decimal a, struct decimal b)
{
    struct decimal difference;
    return decimal_subtract(a, b, &difference) ? difference.digits < 0
                                               : decimal_to_double(a) < decimal_to_double(b);
}

static void advance_to(struct tracer *lane, const struct group *group, struct decimal time)
{
    if (decimal_subtract(time, group->origin, &time))
        tracer_advance(lane, time);
    else
        profile_fault(group->reading->profile, RK_ERROR_LIMIT,
                      "the events span more than the limit of 2^63 - 1, counted in their smallest "
                      "decimal place");
}

/* Returns NULL, or what is wrong with the event. */
static const char *add_event(struct tracer *lane, const struct group *group,
                             const struct speedscope_event *event, struct decimal now)
{
    if (event->frame >= group->file->frames.count)
        return "lacks a type, a time or a listed frame";
    if (is_earlier(event->at, now))
        return "is earlier than the one before";
    location_id location = group->file->frames.at[event->frame];
    if (!event->opens && (!lane->calls.count || vec_last(&lane->calls).location != location))
        return "closes a frame that is not on top";
    advance_to(lane, group, event->at);
    if (event->opens)
        tracer_begin(lane, lane->calls.count, location);
    else
        tracer_end(lane, lane->calls.count - 1);
    return NULL;
}

static void add_events(struct tracer *lane, const struct group *group, size_t position)
{
    const struct speedscope_profile *profile = &group->file->profiles.at[position];
    struct decimal now = group->origin;
    for (size_t i = 0; i < profile->events.count; i++) {
        const char *fault = add_event(lane, group, &profile->events.at[i], now);
        if (fault)
            reading_skip(group->reading, "event %zu of profile %zu %s", i + 1, position + 1, fault);
        else
            now = profile->events.at[i].at;
    }
    if (!lane->calls.count)
        return;
    reading_note(group->reading, "calls that never close run to the end of profile %zu (%zu)",
                 position + 1, lane->calls.count);
    if (is_earlier(now, profile->end))
        advance_to(lane, group, profile->end);
}

/* The stack that each of a profile's own stands for, or NO_SUCH_STACK. NULL without memory. */
static stack_id *resolve_stacks(const struct group *group, const struct stacks *own,
                                stack_id context)
{
    stack_id *stacks = array_new(own->entries.count, sizeof *stacks);
    if (!stacks)
        return NULL;
    const id_vec *frames = &group->file->frames;
    stacks[EMPTY_STACK] = context;
    for (stack_id id = 1; id < own->entries.count; id++) {
        stack_id parent = stacks[stacks_parent(own, id)];
        uint32_t frame = stacks_leaf(own, id);
        stacks[id] =
            parent == NO_SUCH_STACK || frame >= frames->count
                ? NO_SUCH_STACK
                : stacks_add_frame(&group->reading->profile->stacks, parent, frames->at[frame]);
    }
    return stacks;
}

/* Beside profiles of events, whose steps have times, samples need a lane and times too. */
static void add_sample(struct tracer *lane, const struct group *group, stack_id stack,
                       struct decimal weight)
{
    struct sample sample = {.stack = stack, .context = lane->context != EMPTY_STACK};
    if (lane->is_charted && group->has_events)
        tracer_add_sample(lane, stack, weight);
    else
        reading_add(group->reading, &(struct observation){.sample = sample,
                                                          .values = &weight,
                                                          .value_count = 1,
                                                          .first_column = group->column});
}

static void add_samples(struct tracer *lane, const struct group *group, size_t position)
{
    const struct speedscope_profile *profile = &group->file->profiles.at[position];
    stack_id *stacks = resolve_stacks(group, &profile->stacks, lane->context);
    profile_allocated(group->reading->profile, stacks);
    for (size_t i = 0; stacks && i < MAX(profile->samples.count, profile->weights.count); i++) {
        const char *lack = NULL;
        if (i >= profile->samples.count || stacks[profile->samples.at[i]] == NO_SUCH_STACK)
            lack = "stack of listed frames";
        else if (i >= profile->weights.count || profile->weights.at[i].digits < 0)
            lack = "weight of 0 or more";
        else
            add_sample(lane, group, stacks[profile->samples.at[i]], profile->weights.at[i]);
        if (lack)
            reading_skip(group->reading, "sample %zu of profile %zu has no %s", i + 1, position + 1,
                         lack);
    }
    free(stacks);
}

static stack_id context_of(const struct group *group, size_t position)
{
    if (group->size == 1)
        return EMPTY_STACK;
    rk_profile *profile = group->reading->profile;
    struct span name = profile_string(profile, group->file->profiles.at[position].name);
    char numbered[32];
    snprintf(numbered, sizeof numbered, "profile %zu", position + 1);
    location_id location =
        symbols_add_named(&profile->symbols, name.size ? name : span_of(numbered));
    return stacks_add_frame(&profile->stacks, EMPTY_STACK, location);
}

static void include_profile(struct group *group, const struct speedscope_profile *profile)
{
    group->size++;
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct speedscope_event *event = &profile->events.at[i];
        if (event->frame >= group->file->frames.count)
            continue;
        if (!group->has_events || is_earlier(event->at, group->origin))
            group->origin = event->at;
        group->has_events = true;
        return;
    }
}

static void add_group(struct reading *reading, const struct speedscope *file, int column)
{
    struct group group = {.reading = reading, .file = file, .column = column};
    for (size_t i = 0; i < file->profiles.count; i++)
        if (speedscope_column(&file->profiles.at[i], reading) == column)
            include_profile(&group, &file->profiles.at[i]);
    for (size_t i = 0; i < file->profiles.count; i++) {
        if (speedscope_column(&file->profiles.at[i], reading) != column)
            continue;
        struct tracer lane = {.reading = reading,
                              .column = column,
                              .is_charted = column == 0,
                              .context = context_of(&group, i)};
        add_events(&lane, &group, i);
        add_samples(&lane, &group, i);
        tracer_free(&lane);
    }
}

static rk_status read_speedscope(struct reading *reading)
{
    reading->traits.interleaves_types = true;
    struct speedscope file = {0};
    rk_status status = speedscope_parse(&file, reading);
    if (status == RK_OK)
        speedscope_add_columns(&file, reading);
    for (size_t column = 0; column < reading->profile->columns.count; column++)
        add_group(reading, &file, (int)column);
    speedscope_free(&file);
    return status == RK_OK ? reading_status(reading) : status;
}

/* "$schema" may come last, or not at all. */
static enum bid bid_speedscope(const struct head *head)
{
    struct span text = head->bytes;
    if (json_has_key(text, 1, "$schema") && span_contains(text, "speedscope.app"))
        return BID_CERTAIN;
    bool fits = json_has_key(text, 1, "profiles") &&
                (json_has_key(text, 3, "startValue") || json_has_key(text, 5, "frame") ||
                 (json_has_key(text, 1, "shared") && json_has_key(text, 2, "frames")));
    return fits ? BID_LIKELY : BID_NONE;
}

const struct reader speedscope_reader = {
    .name = "speedscope",
    .summary = "speedscope JSON, sampled or evented, as from py-spy or dotnet-trace",
    .bid = bid_speedscope,
    .read = read_speedscope,
};
