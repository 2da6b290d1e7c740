#ifndef REPORT_SELECTION_H
#define REPORT_SELECTION_H

#include "report/report.h"

/* A run of rows, taken from either end of the ranking. */
struct selection {
    const rk_report *report;
    size_t count;
    bool is_from_last;
};

enum selection_kind { SELECT_HEAVIEST, SELECT_REGRESSIONS, SELECT_GAINS };

struct selection select_rows(const rk_report *report, enum selection_kind kind);
const struct row *selected_row(struct selection selection, size_t index);

#endif
