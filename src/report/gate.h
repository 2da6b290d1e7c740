#ifndef REPORT_GATE_H
#define REPORT_GATE_H

#include "report/report.h"

/* Fills in the changes, and what the gate makes of them. */
rk_status judge_changes(rk_report *report, const char *watch, rk_error *error);

#endif
