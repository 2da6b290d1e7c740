/* A differential in one sentence. */
#ifndef REPORT_VERDICT_H
#define REPORT_VERDICT_H

#include "report/report.h"

/* Words the verdict of a report whose rows are sorted. Failure is that of its texts. */
void word_verdict(rk_report *report);

#endif
