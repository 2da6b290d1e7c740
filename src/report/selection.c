#include "report/selection.h"

const struct row *selected_row(struct selection selection, size_t index)
{
    const rk_report *report = selection.report;
    return &report->rows.at[selection.is_from_last ? report->rows.count - 1 - index : index];
}

struct selection select_rows(const rk_report *report, enum selection_kind kind)
{
    struct selection selection = {report, 0, kind == SELECT_GAINS};
    size_t most = report->options.rows ? (size_t)report->options.rows : SIZE_MAX;
    if (kind == SELECT_REGRESSIONS)
        most = MAX(most, report->failures);
    for (; selection.count < MIN(most, report->rows.count); selection.count++) {
        double rank = selected_row(selection, selection.count)->rank;
        if ((kind == SELECT_REGRESSIONS && rank <= 0) || (kind == SELECT_GAINS && rank >= 0))
            break;
    }
    return selection;
}
