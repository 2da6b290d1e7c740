/* Weights in the units that people read. */
#ifndef UTIL_UNITS_H
#define UTIL_UNITS_H

#include "util/number.h"

/* "1.24 s" for a unit of time, "38.1 MiB" for one of memory, and otherwise "1,234 UNIT". */
void buffer_add_weight(struct buffer *buffer, struct decimal weight, const char *unit);

#endif
