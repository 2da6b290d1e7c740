#ifndef REPORT_TALLY_H
#define REPORT_TALLY_H

#include "report/report.h"

/* Adds a row for each function that has any weight. Returns false when memory runs out. */
bool tally_functions(rk_report *report, const rk_profile *profile);

#endif
