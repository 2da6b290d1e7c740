/* The numbers and strings that all records are made of. */
#ifndef COLLAPSE_FORMATS_JFR_ENCODING_H
#define COLLAPSE_FORMATS_JFR_ENCODING_H

#include "util/buffer.h"
#include "util/cursor.h"

/* The top bit of each byte of a word. In a varint it says that another byte follows. */
#define JFR_TOP_BITS UINT64_C(0x8080808080808080)

/* As jfr_varint(), but a byte at a time. */
uint64_t jfr_long_varint(struct cursor *cursor);

/* Seven bits a byte, lowest first, but a ninth byte holds eight. Lengths vary too much for a
 * processor to predict, so a whole word is decoded without a branch for each byte. */
static inline uint64_t jfr_varint(struct cursor *cursor)
{
    uint64_t word = JFR_TOP_BITS;
    if (cursor->rest.size >= sizeof word)
        memcpy(&word, cursor->rest.at, sizeof word);
    uint64_t last_bytes = ~word & JFR_TOP_BITS;
    if (!last_bytes) {
        struct cursor copy = *cursor; /* So that the caller's can stay in registers. */
        word = jfr_long_varint(&copy);
        *cursor = copy;
        return word;
    }
    size_t size = (size_t)__builtin_ctzll(last_bytes) / 8 + 1;
    cursor->rest = (struct span){cursor->rest.at + size, cursor->rest.size - size};
    word &= last_bytes ^ (last_bytes - 1);
    word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
    word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
    return (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
}

void jfr_skip_varints(struct cursor *cursor, uint64_t count);

/* The number of things that follow. Each takes a byte at least, which bounds it. */
static inline size_t jfr_count(struct cursor *cursor)
{
    uint64_t count = jfr_varint(cursor);
    if (count <= cursor->rest.size)
        return (size_t)count;
    cursor_fail(cursor, CURSOR_ENDED);
    return 0;
}

/* Takes a string, and adds it to `text` as UTF-8 unless that is NULL. If the string is only a key
 * into the pool of strings, this stores the key and returns true. */
bool jfr_string(struct cursor *cursor, struct buffer *text, uint64_t *key);

/* Takes a record from a run of them. The cursor that it returns is at the record's fields. */
static inline struct cursor jfr_next_record(struct cursor *records, uint64_t *type_id)
{
    struct cursor rest = *records;
    uint64_t size = jfr_varint(&rest);
    *type_id = jfr_varint(&rest);
    size_t header_size = records->rest.size - rest.rest.size;
    if (rest.fault || size < header_size)
        cursor_fail(records, CURSOR_MALFORMED);
    return cursor_over(span_from(cursor_bytes(records, size), header_size));
}

#endif
