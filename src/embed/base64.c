#include "embed/base64.h"

static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void put_group(char *digits, const unsigned char *bytes)
{
    uint32_t group = (uint32_t)bytes[0] << 16 | (uint32_t)bytes[1] << 8 | bytes[2];
    for (int i = 0; i < 4; i++)
        digits[i] = ALPHABET[group >> (18 - 6 * i) & 63];
}

void buffer_add_base64(struct buffer *text, struct span bytes)
{
    if (!buffer_reserve(text, (bytes.size / 3 + 1) * 4))
        return;
    char *digits = text->at + text->size;
    size_t done = 0;
    for (; bytes.size - done >= 3; done += 3, digits += 4)
        put_group(digits, (const unsigned char *)bytes.at + done);
    size_t left = bytes.size - done;
    if (left) {
        unsigned char last[3] = {0};
        memcpy(last, bytes.at + done, left);
        put_group(digits, last);
        memset(digits + left + 1, '=', 3 - left);
        digits += 4;
    }
    text->size = (size_t)(digits - text->at);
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
