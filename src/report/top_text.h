/* The heaviest functions of a plain profile, for people. */
#ifndef REPORT_TOP_TEXT_H
#define REPORT_TOP_TEXT_H

#include "report/page.h"

void write_top_text(struct page *page);

#endif
