/* Decoding the symbol names of C++ (Itanium) and Rust (legacy and v0). */
#ifndef UTIL_DEMANGLE_H
#define UTIL_DEMANGLE_H

#include "util/buffer.h"

/* NULL if this build can demangle. Otherwise a clause for the user that says what is missing. */
const char *demangle_missing(void);

/* Goes by the first few bytes alone, so it is cheap, and works in any build. */
bool looks_mangled(struct span name);

/* Adds the decoded name to `text` as perf prints it: without its own parameters, a Rust hash or a
 * clone's suffix such as ".cold". What follows an "@" stays.
 *
 * Returns false, and adds nothing, if the name is not mangled, is malformed, or would decode to
 * more than 64 KiB. The caller checks `text->failed`. */
bool demangle(struct span name, struct buffer *text);

/* The same, as c++filt prints it. */
bool demangle_with_parameters(struct span name, struct buffer *text);

#endif
