#include "collapse/common/tracer.h"

void tracer_free(struct tracer *lane)
{
    vec_free(&lane->calls);
}

static stack_id top_stack(struct tracer *lane)
{
    struct tracer_call *calls = lane->calls.at;
    for (size_t i = lane->unchanged; i < lane->calls.count; i++)
        calls[i].stack =
            stacks_add_frame(&lane->reading->profile->stacks,
                             i ? calls[i - 1].stack : lane->context, calls[i].location);
    return vec_last(&lane->calls).stack;
}

static void add_stretch(struct tracer *lane, stack_id stack, size_t continues,
                        struct decimal duration)
{
    rk_profile *profile = lane->reading->profile;
    if (!lane->has_stretch)
        lane->index = profile->lane_count;
    struct observation observation = {
        .sample = {.stack = stack, .context = lane->context != EMPTY_STACK, .lane = lane->index},
        .values = &duration,
        .value_count = 1,
        .first_column = lane->column,
        .continues = lane->has_stretch ? (uint32_t)continues : 0,
    };
    if (lane->is_charted) {
        observation.timing = TIMING_CALLS;
        observation.time = (struct interval){timeline_ticks(profile, lane->now, lane->column),
                                             timeline_ticks(profile, duration, lane->column)};
    }
    reading_add(lane->reading, &observation);
    lane->has_stretch = true;
    lane->last_stack = stack;
}

static void refuse_time(const struct tracer *lane)
{
    profile_fault(lane->reading->profile, RK_ERROR_LIMIT,
                  "a time is past the limit of 2^63 - 1, counted in its smallest decimal place");
}

void tracer_advance(struct tracer *lane, struct decimal time)
{
    struct decimal duration;
    if (!decimal_subtract(time, lane->now, &duration)) {
        refuse_time(lane);
    } else if (duration.digits && lane->calls.count) {
        size_t continues = (lane->context != EMPTY_STACK) + lane->unchanged;
        add_stretch(lane, top_stack(lane), continues, duration);
        lane->unchanged = lane->calls.count;
    }
    lane->now = time;
}

void tracer_begin(struct tracer *lane, size_t depth, location_id location)
{
    size_t count = lane->calls.count;
    if (depth > count || !reading_allows_depth(lane->reading, count + 1) ||
        !profile_allocated(lane->reading->profile, vec_extend(&lane->calls, count + 1)))
        return;
    struct tracer_call *call = &lane->calls.at[depth];
    memmove(call + 1, call, (count - depth) * sizeof *call);
    call->location = location;
    lane->unchanged = MIN(lane->unchanged, depth);
}

void tracer_end(struct tracer *lane, size_t depth)
{
    if (depth >= lane->calls.count)
        return;
    struct tracer_call *call = &lane->calls.at[depth];
    memmove(call, call + 1, (--lane->calls.count - depth) * sizeof *call);
    lane->unchanged = MIN(lane->unchanged, depth);
}

void tracer_add_sample(struct tracer *lane, stack_id stack, struct decimal duration)
{
    const rk_profile *profile = lane->reading->profile;
    add_stretch(lane, stack,
                stacks_shared_names(&profile->stacks, &profile->symbols, lane->last_stack, stack),
                duration);
    if (!decimal_add(lane->now, duration, &lane->now))
        refuse_time(lane);
}
