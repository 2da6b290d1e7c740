/* Times that files give in microseconds, held as whole nanoseconds. Finer digits are the noise of a
 * float, and would leave no room for a clock that counts from 1970. */
#ifndef COLLAPSE_COMMON_MICROSECONDS_H
#define COLLAPSE_COMMON_MICROSECONDS_H

#include "util/number.h"

enum { MICROSECOND_SCALE = 3, MICROSECOND = 1000 };

#define NO_TIME INT64_MIN

/* No time is further from 0, so two can be added or subtracted. */
#define LATEST_TIME (INT64_MAX / 2)

/* NO_TIME if the text is not a number, or is out of range. */
int64_t microseconds_parse(struct span text);

/* NO_TIME if either is, or if the sum is out of range. */
int64_t time_after(int64_t time, int64_t duration);

struct decimal microseconds_of(int64_t time);

#endif
