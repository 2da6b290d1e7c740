/* The numbers and strings that all records are made of. */
#ifndef COLLAPSE_FORMATS_JFR_ENCODING_H
#define COLLAPSE_FORMATS_JFR_ENCODING_H

#include "util/buffer.h"
#include "util/cursor.h"

/* As jfr_varint(), for any length. */
uint64_t jfr_long_varint(struct cursor *cursor);

/* Seven bits a byte, lowest first, but a ninth byte holds eight. */
static inline uint64_t jfr_varint(struct cursor *cursor)
{
    struct span *rest = &cursor->rest;
    if (!rest->size || (uint8_t)rest->at[0] >= 0x80)
        return jfr_long_varint(cursor);
    rest->size--;
    return (uint8_t)*rest->at++;
}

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
