/* What is done to a profile between reading and writing it. */
#ifndef PIPELINE_REFINE_H
#define PIPELINE_REFINE_H

#include "pipeline/settings.h"

/* Reads the files of --repair-from into the settings, once for any number of profiles. Whatever
 * it returns, release them with refine_free_references(). */
rk_status refine_load_references(struct settings *settings, rk_error *error);
void refine_free_references(struct settings *settings);

/* Repairs, then filters. */
rk_status refine_profile(rk_profile *profile, const struct settings *settings, rk_error *error);

#endif
