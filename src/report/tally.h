/* The weight of each function on each side. */
#ifndef REPORT_TALLY_H
#define REPORT_TALLY_H

#include "model/calls.h"
#include "report/report.h"

/* calls_sum() for a side. A profile without a baseline has BEFORE in its negative values. */
void sum_side(const struct calls *calls, enum side side, const bool *is_left_out);

/* Replaces the report's rows with one for each function that has any weight, and sets the totals.
 * Returns false when memory runs out. */
bool tally_functions(rk_report *report, const struct calls *calls);

#endif
