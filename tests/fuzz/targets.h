/* What the fuzzer feeds its bytes to. Any result will do, but for a crash, a leak or a hang. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "util/span.h"

#include <rekindle/base.h>

/* A target is a format's name, or "detect", "embedded", "palette", "nameattr" or "color-map".
 * Returns the status of the parser. */
rk_status fuzz_target(const char *target, struct span bytes);

#endif
