/* Keeping a range of time, or some threads. */
#ifndef FILTER_SELECTION_H
#define FILTER_SELECTION_H

#include "model/profile.h"

#include <rekindle/filter.h>

/* Cuts the steps and the values down to the selection, and sets `is_selected` for each sample that
 * has a part in it. The caller then drops the other samples. */
rk_status select_samples(bool *is_selected, rk_profile *profile, const rk_filter_options *options,
                         rk_error *error);

#endif
