#ifndef REPORT_JSON_REPORT_H
#define REPORT_JSON_REPORT_H

#include "report/report.h"

/* Failure is the buffer's. */
void write_json_report(const rk_report *report, struct buffer *out);

#endif
