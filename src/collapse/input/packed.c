/* xz and bzip2, through libarchive, and zstd too in a build without libzstd. */
#include "collapse/input/input.h"

#include "util/unpack.h"

struct packed {
    struct archive *archive;
    size_t lent; /* Bytes of the layer below that libarchive is still reading. */
    rk_error below_error;
};

static bool claims_packed(struct span start)
{
    bool is_bzip2 = span_starts(start, "BZh") && span_starts(span_from(start, 4), "1AY&SY");
    return is_bzip2 || starts_zstd(start) || span_starts(start, "\3757zXZ");
}

static la_ssize_t lend_bytes(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct input *input = context;
    struct packed *packed = input->state;
    struct span next = {0};
    input_skip(input->below, packed->lent);
    if (input_peek(input->below, 1, &next, &packed->below_error) != RK_OK)
        return ARCHIVE_FATAL;
    packed->lent = next.size;
    *bytes = next.at;
    return (la_ssize_t)next.size;
}

static rk_status fail_packed(const struct packed *packed, rk_error *error)
{
    if (packed->below_error.status != RK_OK)
        return fail_with(error, packed->below_error.status, "%s", packed->below_error.message);
    return fail_with(error, RK_ERROR_DATA, "the compressed data is damaged: %s",
                     unpack_cause(packed->archive));
}

static rk_status open_packed(struct input *input, rk_error *error)
{
    struct packed *packed = input->state;
    struct archive_entry *entry = NULL;
    packed->archive = unpack_new();
    if (!packed->archive)
        return fail_memory(error);
    bool opened = archive_read_support_format_raw(packed->archive) == ARCHIVE_OK &&
                  archive_read_open(packed->archive, input, NULL, lend_bytes, NULL) == ARCHIVE_OK &&
                  archive_read_next_header(packed->archive, &entry) == ARCHIVE_OK;
    return opened ? RK_OK : fail_packed(packed, error);
}

static rk_status read_packed(struct input *input, char *bytes, size_t size, size_t *stored,
                             rk_error *error)
{
    struct packed *packed = input->state;
    la_ssize_t count = archive_read_data(packed->archive, bytes, size);
    if (count < 0)
        return fail_packed(packed, error);
    *stored = (size_t)count;
    return RK_OK;
}

static void close_packed(struct input *input)
{
    struct packed *packed = input->state;
    if (packed->archive)
        archive_read_free(packed->archive);
}

const struct layer packed_layer = {.claims = claims_packed,
                                   .open = open_packed,
                                   .read = read_packed,
                                   .close = close_packed,
                                   .state_size = sizeof(struct packed)};
