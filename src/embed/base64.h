#ifndef EMBED_BASE64_H
#define EMBED_BASE64_H

#include "util/buffer.h"

void buffer_add_base64(struct buffer *text, struct span bytes);

/* Replaces base64 with the bytes that it stands for, skipping blanks. False if it is not base64. */
bool base64_decode_in_place(struct buffer *text);

#endif
