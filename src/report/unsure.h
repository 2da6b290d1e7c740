/* Finds the figures of a differential that rest on doubtful guesses. A stack is repaired alike on
 * both sides, so such a figure can stay the same while the truth has changed. */
#ifndef REPORT_UNSURE_H
#define REPORT_UNSURE_H

#include "model/calls.h"
#include "report/report.h"

/* Marks the rows and the selection that have not failed, but might have on other guesses. */
rk_status find_unsure_figures(rk_report *report, const struct calls *calls, rk_error *error);

#endif
