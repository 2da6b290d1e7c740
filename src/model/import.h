/* Bringing one profile's samples into another. */
#ifndef MODEL_IMPORT_H
#define MODEL_IMPORT_H

#include "model/profile.h"

/* What each thing in `from` is in `into`. */
struct import {
    rk_profile *into;
    const rk_profile *from;
    location_id *locations;
    stack_id *stacks;
    sample_id *samples;
    lane_id first_lane;
    size_t first_step;
};

/* Brings in the samples, steps, threads and notes of a different profile, but none of its values.
 * Returns false if `into` has a fault. Either way, finish with import_end(). */
bool import_begin(struct import *import, rk_profile *into, const rk_profile *from);
rk_status import_end(struct import *import, rk_error *error);

/* Adds the values of a column of `from` to one of `into`, which takes the finer of their units. */
void import_column(const struct import *import, int source, int target);

/* The same into a new column of the same type, which it returns. */
int import_new_column(const struct import *import, int column);

string_id import_string(const struct import *import, string_id id);
void import_strings(const struct import *import, id_vec *into, const id_vec *from);

#endif
