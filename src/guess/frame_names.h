/* The names of a fragment's recorded frames, which are comparable across sources. */
#ifndef GUESS_FRAME_NAMES_H
#define GUESS_FRAME_NAMES_H

#include "guess/fragments.h"

/* Appends the names of the first `count` frames. Returns false when memory runs out. */
bool add_frame_names(id_vec *names, const struct fragments *fragments, fragment_id id,
                     uint32_t count);

#endif
