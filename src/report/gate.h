/* Which changes are real, and which of them fail the gate. */
#ifndef REPORT_GATE_H
#define REPORT_GATE_H

#include "model/calls.h"
#include "report/report.h"

/* Fills in all that a report says of a differential, once it has its rows and its sides. */
rk_status judge_changes(rk_report *report, const struct calls *calls,
                        const rk_report_options *options, rk_error *error);

#endif
