/* What the parts of the decoder share. Once the data is found damaged, every further number reads
 * as 0. */
#ifndef EMBED_DECODER_H
#define EMBED_DECODER_H

#include "embed/embed.h"
#include "util/cursor.h"

struct stored_sample {
    struct sample sample;
    uint32_t repaired_depth; /* If it has lost its guessed frames, and otherwise 0. */
};

struct decoder {
    rk_profile *profile;
    struct cursor cursor;
    bool keeps_guesses;
    bool is_damaged;
    uint64_t version;
    uint64_t flags;
    int scales[EMBED_MOST_COLUMNS];

    id_vec names;          /* As locations. */
    id_vec entries;        /* As stacks, after the empty one. */
    VEC(bool) has_guesses; /* For each stack, whether any of its frames is guessed. */
    VEC(struct stored_sample) samples;
    id_vec frames;
};

/* A number below `bound`. */
static inline uint64_t take_number(struct decoder *decoder, uint64_t bound)
{
    uint64_t number = cursor_varint(&decoder->cursor);
    decoder->is_damaged |= decoder->cursor.fault || number >= bound;
    return decoder->is_damaged ? 0 : number;
}

/* The length of something that takes at least a byte for each item. */
static inline size_t take_count(struct decoder *decoder)
{
    return take_number(decoder, MIN(decoder->cursor.rest.size, INT32_MAX));
}

static inline int64_t take_signed(struct decoder *decoder)
{
    uint64_t number = take_number(decoder, UINT64_MAX);
    return number & 1 ? -(int64_t)(number >> 1) - 1 : (int64_t)(number >> 1);
}

static inline struct span take_bytes(struct decoder *decoder, size_t size)
{
    struct span bytes = cursor_bytes(&decoder->cursor, size);
    decoder->is_damaged |= decoder->cursor.fault != CURSOR_OK;
    return bytes;
}

static inline struct span take_text(struct decoder *decoder)
{
    return take_bytes(decoder, take_count(decoder));
}

static inline struct decimal take_value(struct decoder *decoder, size_t column)
{
    return (struct decimal){take_signed(decoder), decoder->scales[column]};
}

static inline bool is_going(const struct decoder *decoder)
{
    return !decoder->is_damaged && decoder->profile->fault == RK_OK;
}

/* decode_steps.c: adds a chart's steps to the profile, which gives the samples their values. */
void take_steps(struct decoder *decoder);

#endif
