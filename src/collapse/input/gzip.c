/* gzip, through zlib. Members that follow each other are one stream. */
#include "collapse/input/input.h"

#include "util/vec.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW_BITS = MAX_WBITS + 16 };

struct gzip {
    z_stream stream;
    bool is_between_members;
};

static bool claims_gzip(struct span start)
{
    return span_starts(start, "\x1f\x8b");
}

static rk_status open_gzip(struct input *input, rk_error *error)
{
    struct gzip *gzip = input->state;
    return inflateInit2(&gzip->stream, GZIP_WINDOW_BITS) == Z_OK ? RK_OK : fail_memory(error);
}

static rk_status inflate_some(struct input *input, struct span packed, rk_error *error)
{
    struct gzip *gzip = input->state;
    z_stream *stream = &gzip->stream;
    if (gzip->is_between_members)
        inflateReset(stream);
    stream->next_in = (const Bytef *)packed.at;
    stream->avail_in = (uInt)packed.size;
    int result = inflate(stream, Z_NO_FLUSH);
    input_skip(input->below, packed.size - stream->avail_in);
    gzip->is_between_members = result == Z_STREAM_END;
    if (result == Z_OK || result == Z_STREAM_END)
        return RK_OK;
    if (result == Z_MEM_ERROR)
        return fail_memory(error);
    uint64_t offset = input->below->produced - stream->avail_in;
    return fail_with(error, RK_ERROR_DATA, "byte %ju: the gzip data is damaged: %s",
                     (uintmax_t)offset, stream->msg ? stream->msg : "it is cut short");
}

static rk_status read_gzip(struct input *input, char *bytes, size_t size, size_t *stored,
                           rk_error *error)
{
    struct gzip *gzip = input->state;
    uInt room = (uInt)MIN(size, UINT32_MAX);
    gzip->stream.next_out = (Bytef *)bytes;
    gzip->stream.avail_out = room;
    while (gzip->stream.avail_out == room) {
        struct span packed = {0};
        TRY(gzip->is_between_members ? input_skip_padding(input->below, &packed, error)
                                     : input_peek(input->below, 1, &packed, error));
        if (gzip->is_between_members && !packed.size)
            break;
        TRY(inflate_some(input, packed, error));
    }
    *stored = room - gzip->stream.avail_out;
    return RK_OK;
}

static void close_gzip(struct input *input)
{
    struct gzip *gzip = input->state;
    inflateEnd(&gzip->stream);
}

const struct layer gzip_layer = {.claims = claims_gzip,
                                 .open = open_gzip,
                                 .read = read_gzip,
                                 .close = close_gzip,
                                 .state_size = sizeof(struct gzip)};
