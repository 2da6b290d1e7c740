#include "layout/entities.h"

#include "util/utf8.h"

enum { LONGEST_ENTITY = sizeof "&#1114111;" - 1 };

/* The character that the text between "&" and ";" stands for, or 0. */
static uint32_t decode(struct span entity)
{
    static const char *const names[] = {"amp", "lt", "gt", "quot", "apos"};
    static const char characters[] = "&<>\"'";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(entity, names[i]))
            return (uint32_t)characters[i];
    uint64_t code = 0;
    bool is_number = span_strip_prefix(&entity, "#x")
                         ? span_to_hex(entity, &code)
                         : span_strip_prefix(&entity, "#") && span_to_unsigned(entity, &code);
    return is_number ? (uint32_t)code : 0;
}

void buffer_add_unescaped(struct buffer *buffer, struct span text)
{
    while (text.size) {
        size_t end =
            text.at[0] == '&' ? span_find(span_head(text, LONGEST_ENTITY), ";") : SPAN_NOT_FOUND;
        uint32_t character = end == SPAN_NOT_FOUND ? 0 : decode(span_from(span_head(text, end), 1));
        if (character)
            buffer_add_character(buffer, character);
        else
            buffer_add_char(buffer, text.at[0]);
        text = span_from(text, character ? end + 1 : 1);
    }
}
