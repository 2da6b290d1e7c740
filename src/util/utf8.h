/* Characters in text that should be UTF-8, but comes from outside. */
#ifndef UTIL_UTF8_H
#define UTIL_UTF8_H

#include "util/buffer.h"

enum { REPLACEMENT_CHARACTER = 0xfffd };

#define UTF8_BOM "\xef\xbb\xbf"

/* Takes one character from text that is not empty. A byte that starts none yields U+FFFD. */
uint32_t utf8_take(struct span *text);

size_t utf8_length(struct span text);

/* The first `count` characters. */
struct span utf8_head(struct span text, size_t count);

void buffer_add_character(struct buffer *buffer, uint32_t character);

/* Adds text with U+FFFD for each bad byte, control character, or other thing that XML cannot
 * hold. Tabs and line ends become spaces. */
void buffer_add_printable(struct buffer *buffer, struct span text);

#endif
