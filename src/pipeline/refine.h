/* What is done to a profile between reading and writing it. */
#ifndef PIPELINE_REFINE_H
#define PIPELINE_REFINE_H

#include "pipeline/settings.h"

/* Repairs, then filters. */
rk_status refine_profile(rk_profile *profile, const struct settings *settings, rk_error *error);

#endif
