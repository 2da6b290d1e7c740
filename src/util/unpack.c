#include "util/unpack.h"

struct archive *unpack_new(void)
{
    struct archive *archive = archive_read_new();
    /* Each of these warns if libarchive lacks the library and would run the program. */
    if (archive && (archive_read_support_filter_gzip(archive) != ARCHIVE_OK ||
                    archive_read_support_filter_zstd(archive) != ARCHIVE_OK ||
                    archive_read_support_filter_xz(archive) != ARCHIVE_OK ||
                    archive_read_support_filter_bzip2(archive) != ARCHIVE_OK)) {
        archive_read_free(archive);
        return NULL;
    }
    return archive;
}

const char *unpack_cause(struct archive *archive)
{
    const char *cause = archive_error_string(archive);
    return cause ? cause : "it is cut short";
}
