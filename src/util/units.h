/* Weights in the units that people read. */
#ifndef UTIL_UNITS_H
#define UTIL_UNITS_H

#include "util/number.h"

struct shown_unit {
    const char *symbol;
    double given_size; /* Of the unit that the amount was in, */
    double size;       /* and of this one, by the same measure. */
};

/* The largest unit of time or memory that an amount fills. For any other, the symbol is `name`. */
struct shown_unit unit_to_show(double amount, const char *name);

/* "1.24 s" for a unit of time, "38.1 MiB" for one of memory, and otherwise "1,234 UNIT". */
void buffer_add_weight(struct buffer *buffer, struct decimal weight, const char *unit);

#endif
