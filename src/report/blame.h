/* Finding the few functions that explain a differential. */
#ifndef REPORT_BLAME_H
#define REPORT_BLAME_H

#include "report/variation.h"

/* Adds the report's changes, without their paths, and sets its baseline factor. `variation` must be
 * of all samples, and is left as that of the samples that no change explains. Returns false when
 * memory runs out. */
bool blame_changes(rk_report *report, struct variation *variation);

/* A change in a row's own or total weight. */
struct change change_of_row(const struct row *row, bool is_own);

#endif
