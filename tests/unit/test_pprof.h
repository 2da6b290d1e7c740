/* What the pprof tests share: a notation for protobuf, which owes nothing to pprof.proto. */
#ifndef TESTS_TEST_PPROF_H
#define TESTS_TEST_PPROF_H

#include "support.h"

static inline void add_varint(struct buffer *bytes, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_add_char(bytes, (char)(value | 0x80));
    buffer_add_char(bytes, (char)value);
}

static inline void add_delimited(struct buffer *bytes, uint64_t field, struct span content)
{
    add_varint(bytes, field << 3 | 2);
    add_varint(bytes, content.size);
    buffer_add(bytes, content);
}

static inline uint64_t take_number(const char **text)
{
    char *end = NULL;
    uint64_t number = strtoull(*text, &end, 0);
    assert_ptr_not_equal(end, *text);
    *text = end;
    return number;
}

/* Encodes "1:-5" as a number in field 1, "6'abc'" as a string, "2{...}" as a message, and a number
 * alone as an item of a packed list: "1{7 8 9}". The caller frees the buffer. */
static inline struct buffer encoded(const char *text)
{
    struct buffer open[4] = {0};
    uint64_t fields[COUNT_OF(open)] = {0};
    size_t depth = 0;
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        if (*text == '}' && depth) {
            add_delimited(&open[depth - 1], fields[depth], buffer_span(&open[depth]));
            buffer_free(&open[depth--]);
            text++;
            continue;
        }
        uint64_t number = take_number(&text);
        if (*text == '{' && depth + 1 < COUNT_OF(open)) {
            fields[++depth] = number;
            text++;
        } else if (*text == '\'') {
            size_t size = strcspn(++text, "'");
            add_delimited(&open[depth], number, (struct span){text, size});
            text += size + 1;
        } else if (*text == ':') {
            text++;
            add_varint(&open[depth], number << 3);
            add_varint(&open[depth], take_number(&text));
        } else {
            add_varint(&open[depth], number);
        }
    }
    assert_int_equal(depth, 0);
    return open[0];
}

/* The caller frees the profile. */
static inline rk_profile *read_notation(const char *text, const rk_collapse_options *options)
{
    struct buffer bytes = encoded(text);
    rk_profile *profile = read_bytes(buffer_span(&bytes), options);
    buffer_free(&bytes);
    return profile;
}

#endif
