#include "util/utf8.h"

static bool is_character(uint32_t code)
{
    return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

uint32_t utf8_take(struct span *text)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text->at;
    uint32_t code = bytes[0];
    *text = span_from(*text, 1);
    if (code < 0x80)
        return code;

    size_t more = code >= 0xf0 ? 3 : code >= 0xe0 ? 2 : 1;
    if (code < 0xc0 || code > 0xf4 || more > text->size)
        return REPLACEMENT_CHARACTER;
    code &= 0x3fU >> more;
    for (size_t i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return REPLACEMENT_CHARACTER;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    if (code < smallest[more] || !is_character(code))
        return REPLACEMENT_CHARACTER;
    *text = span_from(*text, more);
    return code;
}

size_t utf8_length(struct span text)
{
    size_t length = 0;
    for (; text.size; length++)
        utf8_take(&text);
    return length;
}

struct span utf8_head(struct span text, size_t count)
{
    struct span rest = text;
    for (; count && rest.size; count--)
        utf8_take(&rest);
    return span_head(text, text.size - rest.size);
}

void buffer_add_character(struct buffer *buffer, uint32_t character)
{
    static const uint32_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    if (!is_character(character))
        character = REPLACEMENT_CHARACTER;
    int more = character >= 0x10000 ? 3 : character >= 0x800 ? 2 : character >= 0x80;
    buffer_add_char(buffer, (char)(lead[more] | character >> (6 * more)));
    while (more-- > 0)
        buffer_add_char(buffer, (char)(0x80 | (character >> (6 * more) & 0x3f)));
}

static size_t printable_ascii_run(struct span text)
{
    size_t size = 0;
    while (size < text.size && text.at[size] >= ' ' && text.at[size] <= '~')
        size++;
    return size;
}

void buffer_add_printable(struct buffer *buffer, struct span text)
{
    while (text.size) {
        size_t run = printable_ascii_run(text);
        buffer_add(buffer, span_head(text, run));
        text = span_from(text, run);
        if (!text.size)
            break;
        bool blank = is_blank(text.at[0]);
        uint32_t code = utf8_take(&text);
        bool printable = code >= 0xa0 && code != 0xfffe && code != 0xffff;
        buffer_add_character(buffer, blank ? ' ' : printable ? code : REPLACEMENT_CHARACTER);
    }
}
