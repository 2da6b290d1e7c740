#include "export/pprof_stream.h"

#include "util/deflate.h"

void buffer_add_message(struct buffer *buffer, const ProtobufCMessage *message)
{
    if (buffer_reserve(buffer, protobuf_c_message_get_packed_size(message)))
        buffer->size += protobuf_c_message_pack(message, (uint8_t *)buffer->at + buffer->size);
}

void pprof_stream_write(struct pprof_stream *stream, const Pprof__Profile *part)
{
    buffer_add_message(&stream->bytes, &part->base);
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

bool pprof_stream_finish(struct pprof_stream *stream, FILE *out)
{
    struct buffer packed = {0};
    write_strings(stream);
    buffer_add_gzipped(&packed, buffer_span(&stream->bytes));
    bool is_whole =
        !stream->failed && !stream->bytes.failed && !stream->strings.failed && !packed.failed;
    if (is_whole)
        fwrite(packed.at, 1, packed.size, out);
    buffer_free(&packed);
    buffer_free(&stream->bytes);
    intern_free(&stream->strings);
    return is_whole;
}
