/* Adding profiles up, and comparing them. */
#ifndef MODEL_MERGE_H
#define MODEL_MERGE_H

#include "model/profile.h"

/* Forgets the single runs of a differential, and keeps the sum of each side. */
void profile_forget_runs(rk_profile *profile);

#endif
