/* A FILE whose bytes go to a caller's function, so that one writer serves both kinds of output. */
#ifndef UTIL_STREAM_H
#define UTIL_STREAM_H

#include "util/error.h"

struct stream {
    rk_write_fn *write;
    void *context;
    FILE *file;
};

/* The stream must stay where it is until stream_close(). */
rk_status stream_open(struct stream *stream, rk_write_fn *write, void *context, rk_error *error);

/* Flushes and closes the file. Returns `status`, which is the writer's, or else its own failure. */
rk_status stream_close(struct stream *stream, rk_status status, rk_error *error);

#endif
