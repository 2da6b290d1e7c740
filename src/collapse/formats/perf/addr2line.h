/* Asks binutils' addr2line which functions were inlined at an address. Each module gets one
 * process, started without a shell when it is first needed. For one thread only. */
#ifndef COLLAPSE_FORMATS_PERF_ADDR2LINE_H
#define COLLAPSE_FORMATS_PERF_ADDR2LINE_H

#include "collapse/formats/perf/syntax.h"
#include "util/error.h"
#include "util/intern.h"

#include <sys/types.h>

struct addr2line_process {
    pid_t pid; /* 0 if there is none. */
    FILE *answers;
};

/* A zeroed one is ready for use. */
struct addr2line {
    bool shows_places; /* Add ":file:line" to each name. */
    bool is_missing;   /* The program could not be started. */
    struct intern modules;
    VEC(struct addr2line_process) processes;
    struct buffer names;
    char *line;
    size_t line_capacity;
};

/* Lends the names at a frame's address, innermost first and one on each line, until the next call.
 * There are none if the module is not on this machine or has no answer. */
struct span addr2line_look_up(struct addr2line *addr2line, const struct perf_frame *frame);

/* Ends the processes. Returns false if memory ran out at any time. */
bool addr2line_close(struct addr2line *addr2line);

#endif
