/* Turning the text of a folded stack into a worker's frames.
 *
 * Long stacks mostly begin as others did. So a long one is cut into segments of several frames,
 * and a segment that has been seen lately costs one look-up, and not one for each name. */
#ifndef COLLAPSE_FORMATS_FOLDED_FRAMES_H
#define COLLAPSE_FORMATS_FOLDED_FRAMES_H

#include "collapse/common/parsed.h"

/* Serves one struct parsed. A zeroed one is empty. */
struct segments {
    struct digests ids;
    id_vec frames; /* Of one segment after another, */
    id_vec ends;   /* and where those of each end, by its id. */
};

void segments_free(struct segments *segments);

/* Pushes the frames of "root;caller;leaf". */
void push_folded_frames(struct parsed *parsed, struct segments *segments, struct span stack);

#endif
