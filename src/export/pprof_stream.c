#include "export/pprof_stream.h"

enum { GZIP_WINDOW_BITS = MAX_WBITS + 16, MEMORY_LEVEL = 8, BLOCK_SIZE = 16 * 1024 };

void buffer_add_message(struct buffer *buffer, const ProtobufCMessage *message)
{
    if (buffer_reserve(buffer, protobuf_c_message_get_packed_size(message)))
        buffer->size += protobuf_c_message_pack(message, (uint8_t *)buffer->at + buffer->size);
}

/* zlib's own gzip header has no time and no name, so the bytes are reproducible. */
bool pprof_stream_begin(struct pprof_stream *stream, FILE *out)
{
    *stream = (struct pprof_stream){.out = out};
    return deflateInit2(&stream->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                        MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
}

static void compress_pending(struct pprof_stream *stream, int flush)
{
    z_stream *gzip = &stream->gzip;
    gzip->next_in = (const Bytef *)stream->pending.at;
    gzip->avail_in = (uInt)stream->pending.size;
    do {
        Bytef block[BLOCK_SIZE];
        gzip->next_out = block;
        gzip->avail_out = sizeof block;
        deflate(gzip, flush);
        fwrite(block, 1, sizeof block - gzip->avail_out, stream->out);
    } while (!gzip->avail_out);
    buffer_clear(&stream->pending);
}

void pprof_stream_write(struct pprof_stream *stream, const Pprof__Profile *part)
{
    buffer_add_message(&stream->pending, &part->base);
    if (stream->pending.size >= BLOCK_SIZE)
        compress_pending(stream, Z_NO_FLUSH);
}

static void write_strings(struct pprof_stream *stream)
{
    for (uint32_t id = 0; id < intern_count(&stream->strings); id++) {
        struct span text = intern_key(&stream->strings, id);
        Pprof__Profile part = PPROF__PROFILE__INIT;
        part.n_strings = 1;
        part.strings = &(ProtobufCBinaryData){text.size, (uint8_t *)text.at};
        pprof_stream_write(stream, &part);
    }
}

bool pprof_stream_finish(struct pprof_stream *stream)
{
    write_strings(stream);
    /* Left without its gzip trailer, an incomplete profile cannot pass for a whole one. */
    bool is_whole = !stream->failed && !stream->pending.failed && !stream->strings.failed;
    if (is_whole)
        compress_pending(stream, Z_FINISH);
    deflateEnd(&stream->gzip);
    buffer_free(&stream->pending);
    intern_free(&stream->strings);
    return is_whole;
}
