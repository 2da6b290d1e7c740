#include "collapse/common/tracer.h"

void tracer_free(struct tracer *tracer)
{
    vec_free(&tracer->calls);
}

static stack_id top_stack(struct tracer *tracer)
{
    struct tracer_call *calls = tracer->calls.at;
    for (size_t i = tracer->unchanged; i < tracer->calls.count; i++)
        calls[i].stack =
            stacks_add_frame(&tracer->reading->profile->stacks,
                             i ? calls[i - 1].stack : tracer->context, calls[i].location);
    return vec_last(&tracer->calls).stack;
}

static int64_t ticks_at(const struct tracer *tracer, int64_t time)
{
    return timeline_ticks(tracer->reading->profile, (struct decimal){time, tracer->clock.scale},
                          tracer->clock.column);
}

static void add_sample_until(struct tracer *tracer, int64_t end)
{
    uint16_t context = tracer->context != EMPTY_STACK;
    struct decimal duration = WHOLE(end - tracer->now);
    decimal_shift(&duration, -tracer->clock.scale);
    struct observation observation = {
        .sample = {.stack = top_stack(tracer), .context = context, .lane = tracer->lane},
        .values = &duration,
        .value_count = 1,
        .first_column = tracer->clock.column,
        .timing = tracer->clock.timing,
        .continues = tracer->has_samples ? (uint32_t)(context + tracer->unchanged) : 0,
    };
    if (observation.timing != TIMING_NONE) {
        observation.time.start = ticks_at(tracer, tracer->now);
        observation.time.length = ticks_at(tracer, end) - observation.time.start;
    }
    reading_add(tracer->reading, &observation);
    tracer->unchanged = tracer->calls.count;
    tracer->has_samples = true;
}

void tracer_advance(struct tracer *tracer, int64_t time)
{
    if (tracer->calls.count && time > tracer->now)
        add_sample_until(tracer, time);
    tracer->now = time;
}

void tracer_begin(struct tracer *tracer, size_t depth, location_id location)
{
    size_t count = tracer->calls.count;
    if (depth > count || !reading_allows_depth(tracer->reading, count + 1) ||
        !profile_allocated(tracer->reading->profile, vec_extend(&tracer->calls, count + 1)))
        return;
    struct tracer_call *call = &tracer->calls.at[depth];
    memmove(call + 1, call, (count - depth) * sizeof *call);
    call->location = location;
    tracer->unchanged = MIN(tracer->unchanged, depth);
}

void tracer_end(struct tracer *tracer, size_t depth)
{
    if (depth >= tracer->calls.count)
        return;
    struct tracer_call *call = &tracer->calls.at[depth];
    memmove(call, call + 1, (--tracer->calls.count - depth) * sizeof *call);
    tracer->unchanged = MIN(tracer->unchanged, depth);
}
