/* Tidying the names of C, C++, Rust and Go functions as symbol tables give them. */
#ifndef COLLAPSE_COMMON_NATIVE_NAMES_H
#define COLLAPSE_COMMON_NATIVE_NAMES_H

#include "util/buffer.h"

/* Without a trailing "+0x1f". */
struct span name_without_offset(struct span name);

/* Cut at the first "(" outside brackets that is not the start of the name, does not follow a dot,
 * and belongs to neither "operator()" nor "(anonymous namespace)". */
struct span name_without_arguments(struct span name);

/* The same, but where "::" and a lambda or a local class follow the list, the list alone goes. The
 * result may be lent from `scratch`. */
struct span name_with_local_parts(struct span name, struct buffer *scratch);

/* Takes the caller from "caller->inlined". An arrow inside brackets, after a space or in
 * "operator->" is part of a name. */
struct span name_take_caller(struct span *chain);

/* Adds a name. Unless it is to stay raw, trailing blanks go, and if it ends in a Rust hash, that is
 * dropped and escapes such as "$LT$" decoded. */
void buffer_add_native_name(struct buffer *buffer, struct span name, bool stays_raw);

#endif
