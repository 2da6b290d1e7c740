#include "collapse/common/json_head.h"

enum { LONGEST_PREAMBLE = 4096 };

/* A prompt such as "[me@host]$" also starts with a bracket, so the next byte counts too. */
static bool starts_records(struct span text)
{
    if (span_strip_prefix(&text, "["))
        return span_starts(span_trim_left(text), "{");
    return span_strip_prefix(&text, "{") && span_starts(span_trim_left(text), "\"");
}

size_t json_start(struct span text)
{
    bool starts_line = true;
    for (size_t i = 0; i < text.size && i <= LONGEST_PREAMBLE; i++) {
        char c = text.at[i];
        if (starts_line && starts_records(span_from(text, i)))
            return i;
        starts_line = c == '\n' || c == '\r' || (starts_line && is_blank(c));
    }
    return SPAN_NOT_FOUND;
}

/* Takes what follows an opening quote, up to and including the closing one. */
static struct span take_string(struct span *rest)
{
    size_t size = 0;
    while (size < rest->size && rest->at[size] != '"')
        size += rest->at[size] == '\\' ? 2 : 1;
    struct span string = span_head(*rest, size);
    *rest = span_from(*rest, size + 1);
    return string;
}

bool json_has_key(struct span text, size_t depth, const char *key)
{
    size_t open = 0;
    for (struct span rest = span_from(text, json_start(text)); rest.size;) {
        char c = rest.at[0];
        rest = span_from(rest, 1);
        if (c == '{' || c == '[')
            open++;
        else if ((c == '}' || c == ']') && --open == 0)
            break;
        else if (c == '"' && span_is(take_string(&rest), key) &&
                 (depth == JSON_ANY_DEPTH || depth == open) &&
                 span_starts(span_trim_left(rest), ":"))
            return true;
    }
    return false;
}
