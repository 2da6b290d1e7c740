#ifndef EXPORT_EXPORT_H
#define EXPORT_EXPORT_H

#include "model/profile.h"

#include <rekindle/export.h>

/* Neither flushes `out` nor checks it for errors. */
rk_status export_folded(const rk_profile *profile, FILE *out, const rk_export_options *options,
                        rk_error *error);
rk_status export_pprof(const rk_profile *profile, FILE *out, rk_error *error);

#endif
