/* Taking numbers and runs of bytes from binary data, never past its end.
 *
 * The first failure is remembered, and everything taken after it is 0 or empty. So a reader takes a
 * whole record, and then asks once whether it was there. */
#ifndef UTIL_CURSOR_H
#define UTIL_CURSOR_H

#include "util/span.h"

enum cursor_fault {
    CURSOR_OK,
    CURSOR_ENDED,    /* The data ends before a value does. */
    CURSOR_MALFORMED /* A value is there, but cannot be right. */
};

struct cursor {
    struct span rest;
    enum cursor_fault fault;
};

static inline struct cursor cursor_over(struct span bytes)
{
    return (struct cursor){bytes, CURSOR_OK};
}

static inline void cursor_fail(struct cursor *cursor, enum cursor_fault fault)
{
    cursor->fault = cursor->fault ? cursor->fault : fault;
    cursor->rest.size = 0;
}

static inline struct span cursor_bytes(struct cursor *cursor, uint64_t size)
{
    if (size > cursor->rest.size) {
        cursor_fail(cursor, CURSOR_ENDED);
        return SPAN("");
    }
    struct span bytes = span_head(cursor->rest, (size_t)size);
    cursor->rest = span_from(cursor->rest, bytes.size);
    return bytes;
}

static inline uint8_t cursor_byte(struct cursor *cursor)
{
    struct span byte = cursor_bytes(cursor, 1);
    return byte.size ? (uint8_t)byte.at[0] : 0;
}

/* Unsigned numbers of up to eight bytes, with the lowest byte first or last. */
static inline uint64_t cursor_little_endian(struct cursor *cursor, size_t size)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the bytes are copied as they are");
    struct span bytes = cursor_bytes(cursor, size);
    uint64_t number = 0;
    if (bytes.size)
        memcpy(&number, bytes.at, size);
    return number;
}

static inline uint64_t cursor_big_endian(struct cursor *cursor, size_t size)
{
    return __builtin_bswap64(cursor_little_endian(cursor, size)) >> (64 - 8 * size);
}

/* Takes up to `most` bytes that each hold seven bits, lowest first, and in their top bit whether
 * another follows. Returns whether the number ended within them. */
static inline bool cursor_seven_bit_groups(struct cursor *cursor, int most, uint64_t *number)
{
    *number = 0;
    for (int shift = 0; shift < 7 * most; shift += 7) {
        uint8_t byte = cursor_byte(cursor);
        *number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* A varint as protocol buffers write it. */
static inline uint64_t cursor_varint(struct cursor *cursor)
{
    uint64_t number = 0;
    if (!cursor_seven_bit_groups(cursor, 10, &number))
        cursor_fail(cursor, CURSOR_MALFORMED);
    return cursor->fault ? 0 : number;
}

#endif
