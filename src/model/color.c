#include "model/color.h"

#include "util/number.h"

static bool parse_hex(struct span digits, struct color *color)
{
    uint64_t value = 0;
    if ((digits.size != 3 && digits.size != 6) || !span_to_hex(digits, &value))
        return false;
    if (digits.size == 3)
        value = ((value & 0xf00) << 8 | (value & 0xf0) << 4 | (value & 0xf)) * 0x11;
    *color = RGB(value);
    return true;
}

bool color_parse(struct span text, struct color *color)
{
    if (span_strip_prefix(&text, "#"))
        return parse_hex(text, color);
    if (!span_strip_prefix(&text, "rgb(") || !span_strip_suffix(&text, ")"))
        return false;
    uint64_t value = 0;
    for (int i = 0; i < 3; i++) {
        uint64_t channel = 0;
        if (!span_to_unsigned(span_trim(span_take(&text, ',')), &channel) || channel > UINT8_MAX)
            return false;
        value = value << 8 | channel;
    }
    *color = RGB(value);
    return !text.size;
}

bool color_is_dark(struct color color)
{
    /* Rec. 709 luminance with a gamma of 2, against the level where the two contrasts are equal. */
    double luminance = 0.2126 * color.red * color.red + 0.7152 * color.green * color.green +
                       0.0722 * color.blue * color.blue;
    return luminance < 0.21 * UINT8_MAX * UINT8_MAX;
}

void buffer_add_color(struct buffer *buffer, struct color color)
{
    buffer_add_text(buffer, "rgb(");
    buffer_add_decimal(buffer, WHOLE(color.red));
    buffer_add_char(buffer, ',');
    buffer_add_decimal(buffer, WHOLE(color.green));
    buffer_add_char(buffer, ',');
    buffer_add_decimal(buffer, WHOLE(color.blue));
    buffer_add_char(buffer, ')');
}
