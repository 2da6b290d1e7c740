/* A differential's report for people: the verdict, each real change, and how they were judged. */
#ifndef REPORT_DIFF_TEXT_H
#define REPORT_DIFF_TEXT_H

#include "report/page.h"

void write_diff_text(struct page *page);

#endif
