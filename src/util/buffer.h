/* Bytes that grow at the end. A zeroed buffer is empty.
 *
 * Running out of memory sets `failed` and drops what did not fit, so a caller makes any number of
 * additions and checks once. */
#ifndef UTIL_BUFFER_H
#define UTIL_BUFFER_H

#include "util/span.h"

#include <stdarg.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))

struct buffer {
    char *at;
    size_t size;
    size_t capacity;
    bool failed;
};

void buffer_free(struct buffer *buffer);

/* Makes room for `extra` more bytes and a NUL. */
bool buffer_reserve(struct buffer *buffer, size_t extra);

static inline void buffer_add(struct buffer *buffer, struct span bytes)
{
    bool fits = buffer->capacity - buffer->size > bytes.size;
    if (bytes.size && (fits || buffer_reserve(buffer, bytes.size))) {
        memcpy(buffer->at + buffer->size, bytes.at, bytes.size);
        buffer->size += bytes.size;
    }
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    buffer_add(buffer, (struct span){&c, 1});
}

static inline void buffer_add_text(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, span_of(text));
}

/* Never give these %f, which follows the locale: util/number.h has the ways to write a fraction. */
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Replaces every `from` with `to`, starting at offset `start`. */
void buffer_replace(struct buffer *buffer, size_t start, char from, char to);

/* Empties the buffer but keeps its memory, and its failure. */
static inline void buffer_clear(struct buffer *buffer)
{
    buffer->size = 0;
}

/* Both lend the content until the next change. The text ends in a NUL. */
static inline struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){buffer->at ? buffer->at : "", buffer->size};
}

const char *buffer_text(struct buffer *buffer);

#endif
