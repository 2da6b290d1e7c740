#include "util/span.h"

static int byte_at(struct span span, size_t offset, int after)
{
    return offset < span.size ? (unsigned char)span.at[offset] : after;
}

int span_compare_followed(struct span a, int after_a, struct span b, int after_b)
{
    size_t shared = a.size < b.size ? a.size : b.size;
    int order = shared ? memcmp(a.at, b.at, shared) : 0;
    order = order ? order : byte_at(a, shared, after_a) - byte_at(b, shared, after_b);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

int span_compare(struct span a, struct span b)
{
    return span_compare_followed(a, -1, b, -1);
}

size_t span_find(struct span span, const char *needle)
{
    size_t size = strlen(needle);
    for (size_t at = 0; at < span.size && span.size - at >= size; at++) {
        const char *first = memchr(span.at + at, needle[0], span.size - at - size + 1);
        if (!first)
            break;
        at = (size_t)(first - span.at);
        if (memcmp(first, needle, size) == 0)
            return at;
    }
    return SPAN_NOT_FOUND;
}

size_t span_find_last(struct span span, const char *needle)
{
    size_t size = strlen(needle);
    for (size_t end = span.size; end >= size && end > 0; end--) {
        const char *start = span.at + end - size;
        if (*start == *needle && memcmp(start, needle, size) == 0)
            return end - size;
    }
    return SPAN_NOT_FOUND;
}

bool span_contains(struct span span, const char *needle)
{
    return span_find(span, needle) != SPAN_NOT_FOUND;
}

bool span_all(struct span span, bool (*test)(char))
{
    for (size_t i = 0; i < span.size; i++)
        if (!test(span.at[i]))
            return false;
    return span.size > 0;
}

bool span_is_any(struct span span, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_is(span, texts[i]))
            return true;
    return false;
}

bool span_strip_prefix(struct span *span, const char *prefix)
{
    bool found = span_starts(*span, prefix);
    if (found)
        *span = span_from(*span, strlen(prefix));
    return found;
}

bool span_strip_suffix(struct span *span, const char *suffix)
{
    bool found = span_ends(*span, suffix);
    if (found)
        span->size -= strlen(suffix);
    return found;
}

struct span span_take_word(struct span *rest)
{
    struct span text = span_trim_left(*rest);
    size_t size = 0;
    while (size < text.size && !is_blank(text.at[size]))
        size++;
    *rest = span_trim_left(span_from(text, size));
    return span_head(text, size);
}

struct span span_take_last_word(struct span *rest)
{
    struct span text = span_trim_right(*rest);
    size_t start = text.size;
    while (start > 0 && !is_blank(text.at[start - 1]))
        start--;
    *rest = span_trim_right(span_head(text, start));
    return span_from(text, start);
}

ptrdiff_t read_from_span(void *context, void *bytes, size_t size)
{
    struct span *rest = context;
    size = span_head(*rest, size).size;
    if (size)
        memcpy(bytes, rest->at, size);
    *rest = span_from(*rest, size);
    return (ptrdiff_t)size;
}

struct span span_base_name(struct span path)
{
    size_t slash = span_find_last(path, "/");
    return slash == SPAN_NOT_FOUND ? path : span_from(path, slash + 1);
}

static bool parse_digits(struct span span, unsigned base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < span.size; i++) {
        char c = span.at[i];
        if (base == 16 ? !is_hex_digit(c) : !is_digit(c))
            return false;
        unsigned digit = (unsigned)(is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return span.size > 0;
}

bool span_to_unsigned(struct span span, uint64_t *value)
{
    return parse_digits(span, 10, value);
}

bool span_to_hex(struct span span, uint64_t *value)
{
    return parse_digits(span, 16, value);
}
