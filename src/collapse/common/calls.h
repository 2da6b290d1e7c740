/* Calls with a start and an end: pairing them up from marks, and visiting them in time order. */
#ifndef COLLAPSE_COMMON_CALLS_H
#define COLLAPSE_COMMON_CALLS_H

#include "collapse/common/microseconds.h"
#include "collapse/formats/trace_event/threads.h"

struct call {
    int64_t start;
    int64_t end;  /* NO_TIME if the trace stopped first. */
    int64_t rank; /* Of two calls with the same start and end, the lower is the caller. */
    location_id location;
    thread_id thread;
    uint32_t track; /* Only calls on one track can nest. */
};

typedef VEC(struct call) call_vec;

/* One end of a call. An end closes the latest open beginning that has its key. */
struct mark {
    struct call call; /* Its start is the mark's time, and its rank the mark's place in the file. */
    uint32_t key;
    bool is_end;
};

typedef VEC(struct mark) mark_vec;

/* Sorts the marks, and adds a call for each beginning. Returns how many ends have none. */
size_t pair_marks(rk_profile *profile, mark_vec *marks, call_vec *calls);

/* By track, and on each by start, with a caller before its callees. */
void sort_calls(struct call *calls, size_t count);

/* How many of some sorted calls are on the track of the first. */
size_t track_length(const struct call *calls, size_t count);

struct ending {
    int64_t time;
    size_t call;
};

/* A visit to the start and the end of each call on a track. At one time, ends come first. */
struct sweep {
    size_t call; /* The place that it has reached. */
    bool is_start;
    int64_t time;

    const struct call *calls;
    size_t count;
    struct ending *endings;
    size_t started;
    size_t ended;
};

/* The calls are sorted, and each takes some time. Without memory, the sweep is empty. */
struct sweep sweep_begin(rk_profile *profile, const struct call *calls, size_t count);
bool sweep_next(struct sweep *sweep);
void sweep_free(struct sweep *sweep);

#endif
