/* Compressing bytes in memory, with zlib. The result depends on nothing but them. */
#ifndef UTIL_DEFLATE_H
#define UTIL_DEFLATE_H

#include "util/buffer.h"

/* Adds the bytes to `out` as a gzip file, which is the same for any number of workers. Failure is
 * the buffer's. */
void buffer_add_gzipped_by(struct buffer *out, struct span bytes, int workers);

static inline void buffer_add_gzipped(struct buffer *out, struct span bytes)
{
    buffer_add_gzipped_by(out, bytes, 1);
}

#endif
