/* The name that a frame has once the options have decoded, shortened or added to it. */
#ifndef FILTER_NAMES_H
#define FILTER_NAMES_H

#include "model/profile.h"

#include <rekindle/filter.h>

/* Whether the options can change any name, apart from renaming by pattern. */
bool names_change(const rk_filter_options *options);

/* Replaces the content of `name`. `scratch` is for the function's own use. */
void name_location(struct buffer *name, const struct symbols *symbols, location_id id,
                   const rk_filter_options *options, struct buffer *scratch);

/* Tells the user of options that this profile cannot honour, and of names that look mangled. */
rk_status check_names(rk_profile *profile, const rk_filter_options *options, rk_error *error);

#endif
