/* The stack traces that a chunk's samples use, as lists of the chunk's distinct frames. This is
 * most of the work of reading, and does not touch the profile, so it is done on any thread. */
#ifndef COLLAPSE_FORMATS_JFR_TRACES_H
#define COLLAPSE_FORMATS_JFR_TRACES_H

#include "collapse/formats/jfr/constants.h"

/* Frames repeat so often that they are matched by their keys, before those are looked up. */
struct jfr_frame {
    uint64_t method_key;
    uint64_t kind_key;
    uint32_t line;
    constant_id method;
    constant_id kind;
};

struct jfr_trace {
    size_t first; /* In `frame_lists`, where its leaf is. */
    size_t depth;
    bool is_truncated;
};

struct jfr_traces {
    bool keeps_lines;
    VEC(struct jfr_frame) frames;
    struct index frames_by_key; /* Each as one more than its place. */
    struct recent_frame *recent;
    id_vec frame_lists; /* Of places in `frames`. */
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
