#include "batch/integrity.h"

#include "util/limits.h"
#include "util/unpack.h"

#include <zlib.h>

enum { BLOCK_SIZE = 64 * 1024 };

rk_status check_expansion(uint64_t size, uint64_t file_bytes, rk_error *error)
{
    if (size > MIB(LIMIT_EXPANSION_FREE_MIB) && size / LIMIT_EXPANSION >= file_bytes)
        return fail_with(error, RK_ERROR_LIMIT,
                         "it expands past the limit of %d times its archive's size",
                         LIMIT_EXPANSION);
    return RK_OK;
}

static enum integrity damaged(bool is_cut, const char *cause, rk_error *damage)
{
    error_set(damage, RK_ERROR_DATA, "the archive is damaged: %s; %s", cause,
              is_cut ? "what it still holds could not be checked" : "none of it was used");
    return is_cut ? INTEGRITY_PARTIAL : INTEGRITY_CORRUPT;
}

static enum integrity check_gzip(gzFile file, uint64_t file_bytes, rk_error *damage)
{
    char block[BLOCK_SIZE];
    uint64_t size = 0;
    for (int count; (count = gzread(file, block, sizeof block)) > 0; size += (uint64_t)count)
        if (check_expansion(size, file_bytes, damage) != RK_OK)
            return INTEGRITY_PARTIAL;
    int code = Z_OK;
    struct span cause = span_of(gzerror(file, &code));
    if (code == Z_OK)
        return INTEGRITY_SOUND;
    /* zlib puts the path before the cause. */
    size_t colon = span_find_last(cause, ": ");
    return damaged(code == Z_BUF_ERROR, cause.at + (colon == SPAN_NOT_FOUND ? 0 : colon + 2),
                   damage);
}

static enum integrity check_stream(struct archive *stream, const char *path, uint64_t file_bytes,
                                   rk_error *damage)
{
    char block[BLOCK_SIZE];
    struct archive_entry *entry = NULL;
    bool is_open = archive_read_support_format_raw(stream) == ARCHIVE_OK &&
                   archive_read_open_filename(stream, path, BLOCK_SIZE) == ARCHIVE_OK &&
                   archive_read_next_header(stream, &entry) == ARCHIVE_OK;
    la_ssize_t count = -1;
    for (uint64_t size = 0; is_open && (count = archive_read_data(stream, block, sizeof block)) > 0;
         size += (uint64_t)count)
        if (check_expansion(size, file_bytes, damage) != RK_OK)
            return INTEGRITY_PARTIAL;
    if (count == 0)
        return INTEGRITY_SOUND;
    /* libarchive has no code for a cut. Its filters say "truncated", or for xz "No progress". */
    struct span cause = span_of(unpack_cause(stream));
    return damaged(span_contains(cause, "runcated") || span_contains(cause, "No progress"),
                   cause.at, damage);
}

enum integrity check_integrity(const char *path, bool is_gzip, uint64_t file_bytes,
                               rk_error *damage)
{
    enum integrity integrity = INTEGRITY_CORRUPT;
    gzFile file = is_gzip ? gzopen(path, "rb") : NULL;
    struct archive *stream = is_gzip ? NULL : unpack_new();
    if (file) {
        integrity = check_gzip(file, file_bytes, damage);
        gzclose(file);
    } else if (stream) {
        integrity = check_stream(stream, path, file_bytes, damage);
        archive_read_free(stream);
    } else {
        fail_errno(damage, "cannot check the archive");
    }
    return integrity;
}
