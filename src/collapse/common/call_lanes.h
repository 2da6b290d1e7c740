/* From timed calls in any order to the lanes of a chart.
 *
 * At each moment a thread's stack is its open calls, longest first. Where two overlap without
 * nesting, the shorter is thus cut in two: both keep their whole time, and the thread's time counts
 * once. Concurrent calls are never cut. Each tree of them gets a lane that is free. */
#ifndef COLLAPSE_COMMON_CALL_LANES_H
#define COLLAPSE_COMMON_CALL_LANES_H

#include "collapse/common/calls.h"
#include "collapse/reading.h"

struct lane_plan {
    struct reading *reading;
    const struct threads *threads;
    int column;
    bool is_charted;    /* As in a lane. */
    bool is_concurrent; /* If not, each track is a thread. */
};

/* Each call must end after it starts. They are changed and reordered. */
void lanes_add(const struct lane_plan *timeline, call_vec *calls);

#endif
