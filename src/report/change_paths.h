/* Where in the call tree each change lies. */
#ifndef REPORT_CHANGE_PATHS_H
#define REPORT_CHANGE_PATHS_H

#include "model/calls.h"
#include "report/report.h"

/* Fills in the callers and the callee of each change. Returns false when memory runs out. */
bool trace_changes(rk_report *report, const struct calls *calls);

#endif
