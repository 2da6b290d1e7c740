/* The tables of a differential's report. */
#ifndef REPORT_DIFF_TABLE_H
#define REPORT_DIFF_TABLE_H

#include "report/page.h"

/* Lists the functions that changed or are watched, and folds the rest away. */
void write_diff_tables(struct page *page);

#endif
