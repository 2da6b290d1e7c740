/* Under --cp, pictures depend on ./palette.map, to which every run adds. So each run leaves a copy
 * of the map, and the next redraws everything if a colour in that copy has changed or gone. */
#ifndef BATCH_COLORS_H
#define BATCH_COLORS_H

#include "batch/site.h"

/* Before drawing: sets `has_stale_colors`. */
rk_status check_colors(struct site *site, rk_error *error);

/* After drawing. */
rk_status remember_colors(const struct site *site, rk_error *error);

#endif
