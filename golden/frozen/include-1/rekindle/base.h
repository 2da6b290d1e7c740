/* What every part of the library shares: its version, and how it reports failure.
 *
 * Conventions:
 *  - A function that can fail returns an rk_status and fills `error`, which may be NULL.
 *  - Results come first, and belong to the caller, who releases them with the matching _free.
 *    They are NULL after a failure, and every _free accepts NULL. Getters only lend.
 *  - Options start from their rk_*_options_default(), or are NULL for just that. They, and all
 *    that they point to, are only borrowed for the call.
 *  - The library has no global state and never prints or exits. Threads may share an object as
 *    long as none of them changes it.
 */
#ifndef REKINDLE_BASE_H
#define REKINDLE_BASE_H

#include <rekindle/visibility.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#define RK_BEGIN_DECLS extern "C" {
#define RK_END_DECLS }
#else
#define RK_BEGIN_DECLS
#define RK_END_DECLS
#endif

RK_BEGIN_DECLS

typedef enum rk_status {
    RK_OK = 0,
    RK_ERROR_MEMORY,      /* An allocation failed. */
    RK_ERROR_IO,          /* Reading or writing failed. */
    RK_ERROR_ARGUMENT,    /* An option or argument is wrong. */
    RK_ERROR_NOT_PROFILE, /* The input is in no known format. */
    RK_ERROR_DATA,        /* The input is in a known format, but unusable. */
    RK_ERROR_EMPTY,       /* There are no samples, or none are left. */
    RK_ERROR_LIMIT        /* A documented limit was passed. */
} rk_status;

/* Lives on the caller's stack, so its layout is the same in every release. */
typedef struct rk_error {
    rk_status status;
    char message[1020]; /* One line that names the input, the place and the cause. */
} rk_error;

/* Lends the version of the library in use, such as "1.0.0". */
RK_API const char *rk_version(void);

RK_END_DECLS

#endif
