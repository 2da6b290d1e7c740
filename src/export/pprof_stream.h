/* A gzipped pprof message, written a part at a time.
 *
 * Protobuf messages that follow each other read as one, so each record goes out as a small Profile
 * of its own. Running out of memory sets `failed`, to be checked at the end. */
#ifndef EXPORT_PPROF_STREAM_H
#define EXPORT_PPROF_STREAM_H

#include "model/pprof.h"

/* A zeroed one is empty. */
struct pprof_stream {
    struct buffer bytes;
    struct intern strings; /* A string's id is its position in the file's table. */
    bool failed;
};

/* Writes the message and releases the stream. If memory has run out, nothing is written and the
 * result is false. */
bool pprof_stream_finish(struct pprof_stream *stream, FILE *out);

/* The position of a string in the table, which is written last. */
static inline int64_t pprof_stream_string(struct pprof_stream *stream, struct span text)
{
    return intern_add(&stream->strings, text);
}

void pprof_stream_write(struct pprof_stream *stream, const Pprof__Profile *part);

/* Adds a message as protobuf encodes it. */
void buffer_add_message(struct buffer *buffer, const ProtobufCMessage *message);

#endif
