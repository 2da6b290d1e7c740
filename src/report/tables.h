#ifndef REPORT_TABLES_H
#define REPORT_TABLES_H

#include "report/report.h"

/* Failure is the buffer's. */
void write_tables(const rk_report *report, bool as_markdown, struct buffer *out);

#endif
