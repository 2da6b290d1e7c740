#include "report/json_report.h"
#include "report/selection.h"
#include "util/json_writer.h"

enum { REPORT_VERSION = 1 };

static void write_tally(struct json_writer *json, const rk_report *report, struct tally tally)
{
    json_decimal(json, "own", (struct decimal){tally.own, report->scale});
    json_decimal(json, "total", (struct decimal){tally.total, report->scale});
    json_decimal(json, "guessed", (struct decimal){tally.guessed, report->scale});
}

static void write_change(struct json_writer *json, const rk_report *report, const struct row *row)
{
    json_open(json, "before", '{');
    write_tally(json, report, row->before);
    json_close(json, '}');
    json_open(json, "after", '{');
    write_tally(json, report, row->now);
    json_close(json, '}');
    json_number(json, "own_points", row->own_change);
    json_number(json, "total_points", row->total_change);
    json_bool(json, "noise", row->is_noise);
    json_bool(json, "fails", row->fails);
}

static void write_rows(struct json_writer *json, const char *key, struct selection rows)
{
    json_open(json, key, '[');
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = selected_row(rows, i);
        json_open(json, NULL, '{');
        json_string(json, "name", row->name);
        if (rows.report->is_differential)
            write_change(json, rows.report, row);
        else
            write_tally(json, rows.report, row->now);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void write_side(struct json_writer *json, const char *key, const rk_report *report,
                       struct side_total side)
{
    json_open(json, key, '{');
    json_decimal(json, "total", (struct decimal){side.total, report->scale});
    if (side.samples)
        json_decimal(json, "samples", WHOLE(side.samples));
    json_close(json, '}');
}

static void write_comparison(struct json_writer *json, const rk_report *report)
{
    write_side(json, "before", report, report->before);
    write_side(json, "after", report, report->now);
    json_text(json, "compared", report->options.absolute ? "weights" : "shares");
    if (report->options.gate > 0) {
        json_open(json, "gate", '{');
        json_number(json, "points", report->options.gate);
        json_bool(json, "passed", !report->failures);
        json_close(json, '}');
    }
    write_rows(json, "regressions", select_rows(report, SELECT_REGRESSIONS));
    write_rows(json, "gains", select_rows(report, SELECT_GAINS));
}

void write_json_report(const rk_report *report, struct buffer *out)
{
    struct json_writer json = {.indented_depth = 2};
    json_open(&json, NULL, '{');
    json_decimal(&json, "version", WHOLE(REPORT_VERSION));
    json_text(&json, "unit", report->unit);
    json_text(&json, "ranked_by", report->options.by_total ? "total" : "own");
    if (report->is_differential) {
        write_comparison(&json, report);
    } else {
        json_decimal(&json, "total", (struct decimal){report->now.total, report->scale});
        write_rows(&json, "functions", select_rows(report, SELECT_HEAVIEST));
    }
    json_close(&json, '}');
    *out = json.text;
}
