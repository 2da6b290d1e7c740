#include "util/deflate.h"

#include "util/vec.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW_BITS = MAX_WBITS + 16, MEMORY_LEVEL = 8, PIECE_SIZE = 64 * 1024 };

/* zlib's default effort takes twice as long as this, to save a twentieth. Past the large size even
 * this takes longer than all else that a run does. */
enum { EFFORT = 4, LARGE_SIZE = 1024 * 1024, LARGE_EFFORT = 2 };

void buffer_add_gzipped(struct buffer *out, struct span bytes)
{
    z_stream stream = {0};
    int effort = bytes.size < LARGE_SIZE ? EFFORT : LARGE_EFFORT;
    int result = deflateInit2(&stream, effort, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);
    while (result == Z_OK && buffer_reserve(out, PIECE_SIZE)) {
        size_t size = MIN(bytes.size, PIECE_SIZE);
        stream.next_in = (const Bytef *)bytes.at;
        stream.avail_in = (uInt)size;
        stream.next_out = (Bytef *)out->at + out->size;
        stream.avail_out = PIECE_SIZE;
        result = deflate(&stream, size == bytes.size ? Z_FINISH : Z_NO_FLUSH);
        bytes = span_from(bytes, size - stream.avail_in);
        out->size += PIECE_SIZE - stream.avail_out;
    }
    out->failed |= result != Z_STREAM_END;
    deflateEnd(&stream);
}
