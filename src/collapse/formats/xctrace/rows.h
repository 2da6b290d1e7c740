/* The rows of an xctrace export. Any element is spelled out once, with an "id", and later ones
 * only "ref" to it; here they are put together again. */
#ifndef COLLAPSE_FORMATS_XCTRACE_ROWS_H
#define COLLAPSE_FORMATS_XCTRACE_ROWS_H

#include "collapse/common/dump.h"

enum xctrace_measure { XCTRACE_NONE, XCTRACE_TIME, XCTRACE_CYCLES, XCTRACE_EVENTS };

struct xctrace_row {
    struct span schema; /* Of its table. Empty if the export names none. */
    struct span time;   /* In nanoseconds from the start of the run, or empty. */
    struct thread_facts thread;
    stack_id stack;
    enum xctrace_measure measure;
    struct span weight;
    struct span counters; /* Numbers with blanks between. */
    struct span lost_ref; /* A reference to nothing, if the row has one. */
};

typedef void xctrace_row_fn(void *context, const struct xctrace_row *row);

/* Reads the XML, and lends each row to `take_row`. */
rk_status xctrace_read_rows(struct dump *dump, xctrace_row_fn *take_row, void *context);

#endif
