/* One lane of a trace. It is told when calls begin and end, and adds a sample for each interval in
 * which its stack stays the same. The work follows the calls that change, never the depth. */
#ifndef COLLAPSE_COMMON_TRACER_H
#define COLLAPSE_COMMON_TRACER_H

#include "collapse/reading.h"

/* What the times of calls mean, and where the time between them is added. */
struct call_clock {
    int column;
    int scale;          /* A time counts units of 10^-scale of the column's unit. */
    enum timing timing; /* TIMING_SPAN if a sampling profiler only inferred the calls. */
};

struct tracer_call {
    location_id location;
    stack_id stack;
};

/* With the first four set and the rest zeroed, it has no call open. */
struct tracer {
    struct reading *reading;
    struct call_clock clock;
    lane_id lane;
    stack_id context; /* A frame to start each stack with, or none. */

    VEC(struct tracer_call) calls; /* Those that are open, outermost first. */
    size_t unchanged;              /* How many of them were also in the last sample. */
    int64_t now;
    bool has_samples;
};

void tracer_free(struct tracer *tracer);

/* Moves on to a time that is not earlier. */
void tracer_advance(struct tracer *tracer, int64_t time);

/* Begin and end a call, `depth` calls from the root. Any above it go on at their new depth. */
void tracer_begin(struct tracer *tracer, size_t depth, location_id location);
void tracer_end(struct tracer *tracer, size_t depth);

#endif
