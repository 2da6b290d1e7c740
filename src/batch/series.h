/* Puts the profiles into series, by --series, and each series into the order of time. */
#ifndef BATCH_SERIES_H
#define BATCH_SERIES_H

#include "batch/catalog.h"

/* Refuses a bad pattern before any work is done. */
rk_status check_series_pattern(const struct settings *settings, rk_error *error);

/* Sets each drawn listing's series, turn and time. */
rk_status arrange_series(struct catalog *catalog, rk_error *error);

#endif
