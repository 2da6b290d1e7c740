#include "embed/base64.h"

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void buffer_add_base64(struct buffer *text, struct span bytes)
{
    if (!buffer_reserve(text, (bytes.size / 3 + 1) * 4))
        return;
    for (; bytes.size; bytes = span_from(bytes, 3)) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < bytes.size ? (unsigned char)bytes.at[i] : 0U);
        for (size_t i = 0; i < 4; i++)
            text->at[text->size++] =
                (char)(i <= bytes.size ? ALPHABET[group >> (18 - 6 * i) & 63] : '=');
    }
}

bool base64_decode_in_place(struct buffer *text)
{
    uint8_t values[UINT8_MAX + 1] = {0}; /* One more than each digit's value. */
    for (size_t i = 0; ALPHABET[i]; i++)
        values[(unsigned char)ALPHABET[i]] = (uint8_t)(i + 1);

    size_t size = 0;
    uint32_t bits = 0;
    int count = 0;
    for (size_t i = 0; i < text->size; i++) {
        uint32_t value = values[(unsigned char)text->at[i]];
        if (is_blank(text->at[i]) || text->at[i] == '=')
            continue;
        if (!value)
            return false;
        bits = bits << 6 | (value - 1);
        count += 6;
        if (count >= 8) {
            count -= 8;
            text->at[size++] = (char)(bits >> count);
        }
    }
    text->size = size;
    return true;
}
