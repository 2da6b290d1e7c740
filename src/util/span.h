/* A view of bytes that someone else owns. It need not end in a NUL. */
#ifndef UTIL_SPAN_H
#define UTIL_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct span {
    const char *at;
    size_t size;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})
#define SPAN_NOT_FOUND SIZE_MAX

/* The arguments for a "%.*s" in a message: at most 80 bytes, so that none floods it. */
#define SPAN_QUOTE(span) (int)((span).size < 80 ? (span).size : 80), (span).at

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Unlike <ctype.h>, these ignore the locale. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_hex_digit(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

/* The first `size` bytes, or all if there are fewer. */
static inline struct span span_head(struct span span, size_t size)
{
    return (struct span){span.at, size < span.size ? size : span.size};
}

/* What follows the first `size` bytes, or nothing if there are fewer. */
static inline struct span span_from(struct span span, size_t size)
{
    size = size < span.size ? size : span.size;
    return size ? (struct span){span.at + size, span.size - size} : span;
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.at, b.at, a.size) == 0);
}

static inline bool span_is(struct span span, const char *text)
{
    return span_equal(span, span_of(text));
}

static inline bool span_starts(struct span span, const char *prefix)
{
    return span_is(span_head(span, strlen(prefix)), prefix);
}

static inline bool span_ends(struct span span, const char *suffix)
{
    size_t size = strlen(suffix);
    return span.size >= size && span_is(span_from(span, span.size - size), suffix);
}

static inline struct span span_trim_left(struct span span)
{
    size_t start = 0;
    while (start < span.size && is_blank(span.at[start]))
        start++;
    return span_from(span, start);
}

static inline struct span span_trim_right(struct span span)
{
    while (span.size && is_blank(span.at[span.size - 1]))
        span.size--;
    return span;
}

static inline struct span span_trim(struct span span)
{
    return span_trim_right(span_trim_left(span));
}

/* Bytewise order, as memcmp gives it. */
int span_compare(struct span a, struct span b);

/* The same if each were followed by one more byte, or by none for -1. */
int span_compare_followed(struct span a, int after_a, struct span b, int after_b);

/* The offset of the first or last `needle`, or SPAN_NOT_FOUND. */
size_t span_find(struct span span, const char *needle);
size_t span_find_last(struct span span, const char *needle);
bool span_contains(struct span span, const char *needle);

/* Whether the span is not empty and `test` holds for every byte. */
bool span_all(struct span span, bool (*test)(char));

/* Whether the span equals one of `count` strings. */
bool span_is_any(struct span span, const char *const *texts, size_t count);

/* Remove a prefix or suffix if it is there, and say whether it was. */
bool span_strip_prefix(struct span *span, const char *prefix);
bool span_strip_suffix(struct span *span, const char *suffix);

/* Takes from `rest` what precedes the next `separator`, and the separator; or all that is left. */
static inline struct span span_take(struct span *rest, char separator)
{
    const char *end = rest->size ? memchr(rest->at, separator, rest->size) : NULL;
    struct span taken = end ? span_between(rest->at, end) : *rest;
    *rest = span_from(*rest, taken.size + 1);
    return taken;
}

/* Take the first or last run of non-blanks from `rest`, with the blanks around it. */
struct span span_take_word(struct span *rest);
struct span span_take_last_word(struct span *rest);

/* An rk_read_fn whose context is a struct span, which it uses up. */
ptrdiff_t read_from_span(void *context, void *bytes, size_t size);

/* What follows the last '/'. */
struct span span_base_name(struct span path);

/* Parse the whole span as digits in base 10 or 16, failing on anything else or on overflow. */
bool span_to_unsigned(struct span span, uint64_t *value);
bool span_to_hex(struct span span, uint64_t *value);

#endif
