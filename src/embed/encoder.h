/* What the parts of the encoder share. Running out of memory is recorded in the buffer that a part
 * writes to. */
#ifndef EMBED_ENCODER_H
#define EMBED_ENCODER_H

#include "embed/embed.h"
#include "embed/outline.h"

struct encoder {
    const rk_profile *profile;
    struct outline outline;
    const struct column *columns[EMBED_MOST_COLUMNS];
    size_t column_count;
    unsigned flags;
    uint32_t *sample_places; /* In a chart, each sample's index among those that are stored. */
};

enum { LONGEST_VARINT = 10 };

static inline void put_number(struct buffer *bytes, uint64_t number)
{
    if (bytes->capacity - bytes->size <= LONGEST_VARINT && !buffer_reserve(bytes, LONGEST_VARINT))
        return;
    char *next = bytes->at + bytes->size;
    for (; number >= 0x80; number >>= 7)
        *next++ = (char)(number | 0x80);
    *next++ = (char)number;
    bytes->size = (size_t)(next - bytes->at);
}

static inline void put_signed(struct buffer *bytes, int64_t number)
{
    put_number(bytes, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

static inline void put_text(struct buffer *bytes, struct span text)
{
    put_number(bytes, text.size);
    buffer_add(bytes, text);
}

/* Adds `part` to `bytes`, and frees it. */
static inline void put_part(struct buffer *bytes, struct buffer *part)
{
    buffer_add(bytes, buffer_span(part));
    bytes->failed |= part->failed;
    buffer_free(part);
}

/* encode_samples.c */
void put_samples(struct encoder *encoder, struct buffer *bytes);

/* encode_steps.c, which needs the samples to have been put. */
void put_steps(const struct encoder *encoder, struct buffer *bytes);

#endif
