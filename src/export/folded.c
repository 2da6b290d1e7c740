#include "export/lines.h"

rk_status export_folded(const rk_profile *profile, FILE *out, const rk_export_options *options,
                        rk_error *error)
{
    struct lines lines;
    if (lines_begin(&lines, profile, out, options)) {
        if (options->input_order)
            write_lines_as_read(&lines);
        else if (profile->is_chart)
            write_chart_lines(&lines);
        else
            write_sorted_lines(&lines);
    }
    return lines_finish(&lines) ? RK_OK : fail_memory(error);
}
