/* The input is cut into blocks of a fixed size, which are compressed apart. Each ends on a whole
 * byte, so they join into the one stream that browsers require. */
#include "util/deflate.h"

#include "util/intern.h"
#include "util/vec.h"
#include "util/workers.h"

#include <stdatomic.h>

#define ZLIB_CONST
#include <zlib.h>

enum { BLOCK_SIZE = 256 * 1024, WINDOW_SIZE = 1 << MAX_WBITS, MEMORY_LEVEL = 8 };

/* deflateBound() does not count the empty block with which a flush ends. */
enum { FLUSH_SIZE = 16 };

/* zlib's default effort takes twice as long as this, to save a twentieth. Past the large size even
 * this takes longer than all else that a run does. */
enum { EFFORT = 4, LARGE_SIZE = 1024 * 1024, LARGE_EFFORT = 1 };

/* RFC 1952: the magic number, the method, no flags, no time, and Unix. */
static const unsigned char GZIP_HEADER[] = {0x1f, 0x8b, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};

struct block {
    struct span bytes;
    struct buffer packed;
    uLong checksum;
};

struct compression {
    struct block *blocks;
    size_t count;
    int effort;
    atomic_size_t next;
};

static bool compress_block(const struct compression *compression, size_t index, z_stream *stream)
{
    struct block *block = &compression->blocks[index];
    const Bytef *bytes = (const Bytef *)block->bytes.at;
    size_t room = deflateBound(stream, block->bytes.size) + FLUSH_SIZE;
    if (!buffer_reserve(&block->packed, room))
        return false;
    /* A block may refer to the end of the one before it, as it would in one stream. */
    if (index)
        deflateSetDictionary(stream, bytes - WINDOW_SIZE, WINDOW_SIZE);
    stream->next_in = bytes;
    stream->avail_in = (uInt)block->bytes.size;
    stream->next_out = (Bytef *)block->packed.at;
    stream->avail_out = (uInt)room;
    bool is_last = index + 1 == compression->count;
    int result = deflate(stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
    block->packed.size = room - stream->avail_out;
    block->checksum = crc32(0, bytes, (uInt)block->bytes.size);
    return is_last ? result == Z_STREAM_END : result == Z_OK && stream->avail_out > 0;
}

static void compress_blocks(void *context)
{
    struct compression *compression = context;
    for (size_t index; (index = atomic_fetch_add(&compression->next, 1)) < compression->count;) {
        z_stream stream = {0};
        int result = deflateInit2(&stream, compression->effort, Z_DEFLATED, -MAX_WBITS,
                                  MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
        if (result != Z_OK || !compress_block(compression, index, &stream))
            compression->blocks[index].packed.failed = true;
        deflateEnd(&stream);
    }
}

static void add_little_endian(struct buffer *out, uint32_t number)
{
    for (int shift = 0; shift < 32; shift += 8)
        buffer_add_char(out, (char)(number >> shift));
}

void buffer_add_gzipped_by(struct buffer *out, struct span bytes, int workers)
{
    struct compression compression = {.count = bytes.size / BLOCK_SIZE + 1};
    compression.effort = bytes.size < LARGE_SIZE ? EFFORT : LARGE_EFFORT;
    compression.blocks = array_new(compression.count, sizeof *compression.blocks);
    if (!compression.blocks) {
        out->failed = true;
        return;
    }
    for (size_t i = 0; i < compression.count; i++)
        compression.blocks[i].bytes = span_head(span_from(bytes, i * BLOCK_SIZE), BLOCK_SIZE);
    run_workers((int)MIN((size_t)workers, compression.count), compress_blocks, &compression);

    uLong checksum = 0;
    buffer_add(out, BYTES_OF(GZIP_HEADER));
    for (size_t i = 0; i < compression.count; i++) {
        struct block *block = &compression.blocks[i];
        buffer_add(out, buffer_span(&block->packed));
        out->failed |= block->packed.failed;
        checksum = crc32_combine(checksum, block->checksum, (z_off_t)block->bytes.size);
        buffer_free(&block->packed);
    }
    add_little_endian(out, (uint32_t)checksum);
    add_little_endian(out, (uint32_t)bytes.size);
    free(compression.blocks);
}
