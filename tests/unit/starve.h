/* Makes one allocation of our own fail, in a program that is linked with starve.c. */
#ifndef TESTS_STARVE_H
#define TESTS_STARVE_H

#include <stddef.h>

/* Counts down to the allocation that fails. At 0 none does. FAIL_ALLOCATION sets it at the start.
 */
extern size_t allocations_until_failure;

#endif
