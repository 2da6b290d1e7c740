/* libarchive, set up alike for all who read through it. */
#ifndef UTIL_UNPACK_H
#define UTIL_UNPACK_H

#include <archive.h>

/* A reader of gzip, zstd, xz and bzip2 that never runs another program. The caller adds formats,
 * and releases it with archive_read_free(). NULL if it cannot be made. */
struct archive *unpack_new(void);

/* Lends the reason for the last failure. */
const char *unpack_cause(struct archive *archive);

#endif
