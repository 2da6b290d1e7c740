/* Whether a compressed file is sound.
 *
 * A checksum comes after all that it covers, and libarchive does not check gzip's at all. So an
 * archive is read to its end once before any of its entries is trusted. */
#ifndef BATCH_INTEGRITY_H
#define BATCH_INTEGRITY_H

#include "util/error.h"

enum integrity {
    INTEGRITY_SOUND,
    INTEGRITY_PARTIAL, /* It is cut short, or too large to check. Its start may be of use. */
    INTEGRITY_CORRUPT
};

/* Sets `damage` unless the file is sound. */
enum integrity check_integrity(const char *path, bool is_gzip, uint64_t file_bytes,
                               rk_error *damage);

/* Refuses an unpacked size that is out of all proportion to the file that it came from. */
rk_status check_expansion(uint64_t size, uint64_t file_bytes, rk_error *error);

#endif
