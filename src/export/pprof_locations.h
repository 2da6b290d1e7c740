/* Stacks as pprof's locations, functions and mappings.
 *
 * Each is written when it is first used, and numbered in that order. A run of frames, which is one
 * and all that were inlined into it, makes one location. */
#ifndef EXPORT_PPROF_LOCATIONS_H
#define EXPORT_PPROF_LOCATIONS_H

#include "export/pprof_stream.h"

struct pprof_locations {
    const rk_profile *profile;
    struct pprof_stream *stream;
    bool *is_inlined; /* For each of the profile's locations. */
    struct intern runs;
    id_vec location_of_run;

    /* The records that have been written, encoded. Their ids here are their ids in the file. */
    struct intern mappings;
    struct intern functions;
    struct intern locations;

    VEC(uint64_t) ids; /* Those of the last stack, leaf first. */
    id_vec frames;
    VEC(Pprof__Line) lines;
    VEC(Pprof__Line *) line_list;
    struct buffer encoded;
};

/* Writes the profile's own mappings, used or not, in their order. Returns false when memory runs
 * out. Either way, free the result. */
bool pprof_locations_begin(struct pprof_locations *locations, const rk_profile *profile,
                           struct pprof_stream *stream);
void pprof_locations_free(struct pprof_locations *locations);

/* Fills `ids`, and writes whatever they refer to that is new. */
void pprof_locations_of_stack(struct pprof_locations *locations, stack_id stack);

#endif
