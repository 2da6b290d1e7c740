#include "util/buffer.h"

#include "util/vec.h"

#include <stdio.h>

void buffer_free(struct buffer *buffer)
{
    free(buffer->at);
    *buffer = (struct buffer){0};
}

bool buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (extra < SIZE_MAX - buffer->size && vec_reserve(buffer, buffer->size + extra + 1))
        return true;
    buffer->failed = true;
    return false;
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list trial;
    va_copy(trial, arguments);
    int size = vsnprintf(NULL, 0, format, trial);
    va_end(trial);
    if (size > 0 && buffer_reserve(buffer, (size_t)size)) {
        vsnprintf(buffer->at + buffer->size, (size_t)size + 1, format, arguments);
        buffer->size += (size_t)size;
    }
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_replace(struct buffer *buffer, size_t start, char from, char to)
{
    for (size_t i = start; i < buffer->size; i++)
        if (buffer->at[i] == from)
            buffer->at[i] = to;
}

const char *buffer_text(struct buffer *buffer)
{
    if (!buffer->at)
        return "";
    buffer->at[buffer->size] = '\0';
    return buffer->at;
}
