/* The data from which the script of trends.html draws its plots. */
#ifndef BATCH_PAGES_PLOTS_H
#define BATCH_PAGES_PLOTS_H

#include "batch/analysis.h"

/* Writes it as JSON. batch/gallery/trends.js has the types. */
rk_status write_plot_data(const struct analysis *analysis, FILE *out, rk_error *error);

#endif
