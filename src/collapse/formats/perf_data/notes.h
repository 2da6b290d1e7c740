/* Tells the user what a recording lacks: samples, its end, or the symbols of its modules. */
#ifndef COLLAPSE_FORMATS_PERF_DATA_NOTES_H
#define COLLAPSE_FORMATS_PERF_DATA_NOTES_H

#include "collapse/formats/perf_data/replay.h"

/* `total_weight` is that of the event whose samples added to the modules' unnamed weights. */
void note_what_is_missing(struct reading *reading, const struct replay *replay,
                          double total_weight);

#endif
