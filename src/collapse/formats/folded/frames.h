/* Turning the text of a folded stack into a worker's frames.
 *
 * Long stacks mostly begin as others did. So a long one is cut into stretches of several frames,
 * and a stretch that has been seen lately costs one look-up, and not one for each name. */
#ifndef COLLAPSE_FORMATS_FOLDED_FRAMES_H
#define COLLAPSE_FORMATS_FOLDED_FRAMES_H

#include "collapse/common/parsed.h"

/* Serves one struct parsed. A zeroed one is empty. */
struct stretches {
    struct intern texts;
    id_vec frames; /* Of one text after another, */
    id_vec ends;   /* and where those of each end, by its id. */
    size_t size;   /* Of all the texts. */
};

void stretches_free(struct stretches *stretches);

/* Pushes the frames of "root;caller;leaf". */
void push_folded_frames(struct parsed *parsed, struct stretches *stretches, struct span stack);

#endif
