/* The stack traces that a chunk's samples use, as lists of the chunk's distinct frames. This is
 * most of the work of reading, and does not touch the profile, so it is done on any thread. */
#ifndef COLLAPSE_FORMATS_JFR_TRACES_H
#define COLLAPSE_FORMATS_JFR_TRACES_H

#include "collapse/formats/jfr/constants.h"

struct jfr_frame {
    constant_id method;
    constant_id kind;
    uint32_t line;
};

struct jfr_trace {
    size_t first; /* In `frame_lists`, where its leaf is. */
    size_t depth;
    bool is_truncated;
};

struct jfr_traces {
    bool keeps_lines;
    VEC(struct jfr_frame) frames;
    struct intern frame_keys; /* A frame's id here is one more than its place in `frames`. */
    id_vec frame_lists;       /* Of places in `frames`. */
    VEC(struct jfr_trace) traces;
    id_vec trace_of_constant; /* One more than a place in `traces`, or 0. */
    bool failed;              /* Memory ran out. */
};

/* Decodes the trace unless it is known. One that the chunk does not define has no frames. */
void jfr_add_trace(struct jfr_traces *traces, const struct jfr_chunk *chunk, constant_id id);

static inline struct jfr_trace jfr_trace_of(const struct jfr_traces *traces, constant_id id)
{
    return traces->traces.at[traces->trace_of_constant.at[id] - 1];
}

void jfr_traces_free(struct jfr_traces *traces);

#endif
