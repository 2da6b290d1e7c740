/* One lane of a trace: told when calls begin and end, it adds a stretch for each stack on top. */
#ifndef COLLAPSE_COMMON_TRACER_H
#define COLLAPSE_COMMON_TRACER_H

#include "collapse/reading.h"

struct tracer_call {
    location_id location;
    stack_id stack;
};

/* With the first four set and the rest zeroed, it is at time 0 with no call open. */
struct tracer {
    struct reading *reading;
    int column;
    bool is_charted;  /* If so its column must be the first, and if not it gets no steps. */
    stack_id context; /* A frame to start each stack with, or none. */

    VEC(struct tracer_call) calls; /* Those that are open, outermost first. */
    size_t unchanged; /* How many were there, with their stacks, in the last stretch. */
    struct decimal now;
    bool has_stretch;
    stack_id last_stack;
    uint32_t index;
};

void tracer_free(struct tracer *lane);

/* Moves on to a time that is not earlier. */
void tracer_advance(struct tracer *lane, struct decimal time);

/* Begin and end a call, `depth` calls from the root. Any above it go on as new calls. */
void tracer_begin(struct tracer *lane, size_t depth, location_id location);
void tracer_end(struct tracer *lane, size_t depth);

/* Adds a sampled stack, context included, that lasts from now on. It shares with the one before all
 * frames that are equal. */
void tracer_add_sample(struct tracer *lane, stack_id stack, struct decimal duration);

#endif
