/* Our pictures hold their profiles, so one that lies beside its profile would count that twice. */
#ifndef BATCH_COPIES_H
#define BATCH_COPIES_H

#include "batch/catalog.h"

#define COPY_CAUSE "it is our picture of %s, which counts in its place"

/* Makes each such picture an ignored listing, and sets its `original`. */
rk_status set_aside_copies(struct catalog *catalog, rk_error *error);

#endif
