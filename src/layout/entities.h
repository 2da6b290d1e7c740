#ifndef LAYOUT_ENTITIES_H
#define LAYOUT_ENTITIES_H

#include "util/buffer.h"

/* Adds text with XML's entities, such as "&amp;" and "&#38;", decoded. Scripts written for
 * flamegraph.pl escape what they pass it. Any other "&" is itself. */
void buffer_add_unescaped(struct buffer *buffer, struct span text);

#endif
