/* Repair's guesses as the labels of a pprof sample, since pprof has no other place for them. */
#ifndef MODEL_PPROF_GUESSES_H
#define MODEL_PPROF_GUESSES_H

#include "model/profile.h"

#define REPAIRED_KEY "rekindle.repaired"     /* "joined" or "unplaced" */
#define CONFIDENCE_KEY "rekindle.confidence" /* In percent. */
#define JOIN_KEY "rekindle.join"             /* All that it takes to read the guess back. */

/* Adds the text of a repaired sample's JOIN_KEY:
 *
 *     DEPTH CONTEXT OVERLAP CONFIDENCE EVIDENCE RUNS MARKER
 *
 * RUNS are the lengths of the runs of recorded and of guessed frames in turn, from the root, with
 * commas between. Returns false when memory runs out. `frames` is for the function's own use. */
bool buffer_add_join(struct buffer *text, const rk_profile *profile, struct sample sample,
                     id_vec *frames);

/* Flags the guessed ones among a sample's frames, and sets its join and context. Returns false, and
 * changes nothing, if the text does not describe these frames. */
bool apply_join_text(rk_profile *profile, struct span text, id_vec *frames, struct sample *sample);

#endif
