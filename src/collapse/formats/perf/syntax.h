/* The two kinds of line that `perf script` writes, taken apart. */
#ifndef COLLAPSE_FORMATS_PERF_SYNTAX_H
#define COLLAPSE_FORMATS_PERF_SYNTAX_H

#include "util/span.h"

/* "comm pid/tid [cpu] mode date time: period event: rest", of which `perf script -F` can leave out
 * any. What is absent is empty. */
struct perf_header {
    struct span comm;
    struct span pid;
    struct span tid;
    struct span cpu;
    struct span time;
    struct span period;
    struct span event;
    struct span rest; /* A tracepoint's arguments, or the one frame of a sample without a chain. */
};

/* "address symbol[+offset] [(module)]" */
struct perf_frame {
    uint64_t address;
    struct span symbol;
    struct span offset; /* With its "+". */
    struct span module;
};

/* False for a comment, though a name too may start with "#". */
bool perf_parse_header(struct span line, struct perf_header *header);
bool perf_parse_frame(struct span line, struct perf_frame *frame);

/* A header's time as nanoseconds. False if it has none. */
bool perf_parse_time(struct span text, uint64_t *time);

/* Whether an event or a line is a record that is no sample, as --show-task-events prints. */
bool perf_is_record(struct span text);

#endif
