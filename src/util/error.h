/* Filling in an rk_error. Each function accepts NULL for it, and returns the status. */
#ifndef UTIL_ERROR_H
#define UTIL_ERROR_H

#include "util/buffer.h"

#include <rekindle/base.h>

#include <stdio.h>

/* A macro, so that compilers and analysers see which status comes back. */
#define fail_with(error, status, ...)                                                              \
    (error_set((error), (status), __VA_ARGS__), (rk_status)(status))
#define fail_memory(error) fail_with((error), RK_ERROR_MEMORY, "out of memory")

/* Returns from the calling function if `call` fails. Only for functions that hold nothing. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        rk_status tried = (call);                                                                  \
        if (tried != RK_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

void error_set(rk_error *error, rk_status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* An RK_ERROR_IO of "WHAT: the text of errno". */
rk_status fail_errno(rk_error *error, const char *what);

/* Puts "PLACE: " before the message, unless `status` is RK_OK. */
rk_status error_locate(rk_error *error, rk_status status, const char *place);

/* Flushes `out`, and reports any write to it that has failed. */
rk_status check_written(FILE *out, rk_error *error);

/* Writes a buffer, unless it has failed, and checks that. The second frees it either way. */
rk_status write_bytes(const struct buffer *bytes, FILE *out, rk_error *error);
rk_status write_and_free(struct buffer *bytes, FILE *out, rk_error *error);

/* Messages quote input, which must neither break their line nor drive a terminal. */
void replace_control_bytes(char *text);

#endif
