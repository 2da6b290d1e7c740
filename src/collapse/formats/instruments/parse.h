/* From the text of a Deep Copy to its rows. */
#ifndef COLLAPSE_FORMATS_INSTRUMENTS_PARSE_H
#define COLLAPSE_FORMATS_INSTRUMENTS_PARSE_H

#include "collapse/formats/instruments/tree.h"

/* Reads all the input of `tree->calls.reading` into the tree, which is otherwise zeroed. */
rk_status instruments_parse(struct weighed_tree *tree);

#endif
