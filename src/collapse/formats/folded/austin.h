/* Austin's dialect of folded text. Its comments name what it measured, and in its full mode each
 * line ends in "TIME,IDLE,MEMORY". */
#ifndef COLLAPSE_FORMATS_FOLDED_AUSTIN_H
#define COLLAPSE_FORMATS_FOLDED_AUSTIN_H

#include "model/profile.h"

enum austin_mode { AUSTIN_NONE, AUSTIN_WALL, AUSTIN_CPU, AUSTIN_MEMORY, AUSTIN_FULL };

/* Goes by the start of the input, and by its first line that is not a comment. */
enum austin_mode austin_mode_of(struct span start, struct span first_line);

void austin_add_columns(rk_profile *profile, enum austin_mode mode);

/* Fills a value for each of those columns. Returns NULL, or what is wrong with the word. */
const char *austin_parse_values(enum austin_mode mode, struct span word, struct decimal *values);

#endif
