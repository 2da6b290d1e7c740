/* Dividing a whole number into whole numbers that add up to it. Each function writes `count` items
 * to `out`, which have the sign of `value`. */
#ifndef GUESS_APPORTION_H
#define GUESS_APPORTION_H

#include "guess/outcome.h"

/* Divides in proportion to the sizes of `weights`. Returns false, and writes nothing, if those are
 * all 0. */
bool apportion(int64_t value, const int64_t *weights, size_t count, int64_t *out);

/* Divides among the parts of one sample: first among its periods, and then by their shares. */
void apportion_to_parts(int64_t value, const struct part *parts, size_t count, int64_t *out);

/* How many of the parts belong to the period that the first one starts. */
size_t parts_of_period(const struct part *parts, size_t count);

#endif
