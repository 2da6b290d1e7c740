/* Bringing one profile's samples into another. */
#ifndef MODEL_IMPORT_H
#define MODEL_IMPORT_H

#include "model/profile.h"

/* What each thing in `from` is in `into`. */
struct import {
    rk_profile *into;
    const rk_profile *from;
    int *columns; /* NO_COLUMN for those left behind. */
    location_id *locations;
    stack_id *stacks;
    sample_id *samples;
    lane_id first_lane;
};

bool import_begin(struct import *import, rk_profile *into, const rk_profile *from);
string_id import_string(const struct import *import, string_id id);
void import_strings(const struct import *import, id_vec *into, const id_vec *from);
void import_samples(const struct import *import);
void import_steps(const struct import *import);
rk_status import_end(struct import *import, rk_error *error);

#endif
