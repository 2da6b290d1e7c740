/* Compressing bytes in memory, with zlib. The result depends on nothing but them. */
#ifndef UTIL_DEFLATE_H
#define UTIL_DEFLATE_H

#include "util/buffer.h"

/* Adds the bytes to `out` as a gzip file. Failure is the buffer's. */
void buffer_add_gzipped(struct buffer *out, struct span bytes);

#endif
