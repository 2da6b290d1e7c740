/* Shorter forms of a function's name, for labels and reports. They suit C++, Rust, Go, Java, and
 * the "name (file:line)" of scripts. A name that has nothing to lose comes out as it is. */
#ifndef UTIL_SHORT_NAME_H
#define UTIL_SHORT_NAME_H

#include "util/buffer.h"

/* Each level also drops all that the levels before it do. A suffix such as "_[k]" always stays. */
enum name_level {
    NAME_WHOLE,         /* void kiln::Shelf<int>::slide<2>(int) const */
    NAME_NO_TEMPLATES,  /* void kiln::Shelf::slide(int) const */
    NAME_NO_PARAMETERS, /* kiln::Shelf::slide */
    NAME_NO_FOLDERS,    /* slide (shelf.py:3), from slide (lib/kiln/shelf.py:3) */
    NAME_NO_NAMESPACES  /* Shelf::slide, which keeps the last qualifier. */
};

/* Adds a name at that level, in linear time. `name` must not lie within `out`. */
void buffer_add_short_name(struct buffer *out, struct span name, enum name_level level);

/* Drops the first "a::", "a.", "a/" or "a`" of a name, and says whether it could. What remains
 * always names something, so a lambda, a constructor or an operator keeps its owner. */
bool name_drop_qualifier(struct span *name);

/* Drops the " (shelf.py:3)" or " shelf.js:3" that ends a name, and says whether it could. A
 * function with no name of its own, such as "<lambda>", keeps it. */
bool name_drop_place(struct span *name);

#endif
