/* Functions that were only renamed, or moved to another file or namespace. */
#ifndef REPORT_RENAMES_H
#define REPORT_RENAMES_H

#include "model/calls.h"
#include "report/report.h"

/* Pairs each function that vanished with a new one of like weight that took its place. If there are
 * any, `calls` and the rows are made again with each pair as one function. Then fills in the rows'
 * former names. Returns false when memory runs out. */
bool join_renamed_functions(rk_report *report, struct calls *calls);

#endif
