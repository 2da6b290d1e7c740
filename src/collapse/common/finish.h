/* What follows every reader: accounting for what was skipped, choosing the sample type, and
 * noticing results that are probably a misreading. */
#ifndef COLLAPSE_COMMON_FINISH_H
#define COLLAPSE_COMMON_FINISH_H

#include "collapse/reading.h"

/* The profile's format must be set. */
rk_status finish_reading(struct reading *reading);

#endif
