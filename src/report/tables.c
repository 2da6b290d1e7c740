/* A report for people, as plain text or Markdown. */
#include "report/tables.h"
#include "report/grid.h"
#include "report/selection.h"
#include "util/units.h"
#include "util/utf8.h"

struct page {
    const rk_report *report;
    bool is_markdown;
    struct buffer *out;
    struct buffer unit;
    struct buffer sentence;
};

static void add_weight(struct page *page, struct buffer *text, int64_t digits)
{
    buffer_add_weight(text, (struct decimal){digits, page->report->scale},
                      buffer_text(&page->unit));
}

/* Writes the sentence that has been built, as a paragraph. */
static void end_paragraph(struct page *page, bool is_strong)
{
    const char *mark = is_strong && page->is_markdown ? "**" : "";
    buffer_printf(page->out, "%s%s", page->out->size ? "\n" : "", mark);
    (page->is_markdown ? buffer_add_markdown : buffer_add)(page->out, buffer_span(&page->sentence));
    buffer_printf(page->out, "%s\n", mark);
    buffer_clear(&page->sentence);
}

static void add_weight_cell(struct page *page, struct grid *grid, int64_t digits)
{
    add_weight(page, &grid->cells, digits);
    grid_end_cell(grid);
}

static void add_share_cell(struct grid *grid, int64_t part, int64_t whole)
{
    buffer_add_percent(&grid->cells, (double)part, (double)whole, 2);
    grid_end_cell(grid);
}

static void end_table(struct page *page, struct grid *grid)
{
    buffer_add_char(page->out, '\n');
    grid_finish(grid, page->is_markdown, page->out);
}

static void write_heaviest(struct page *page)
{
    const rk_report *report = page->report;
    buffer_add_text(&page->sentence, "Total: ");
    add_weight(page, &page->sentence, report->now.total);
    end_paragraph(page, true);

    struct grid grid = {0};
    grid_add(&grid, "Own\tOwn %\tTotal\tTotal %");
    if (report->has_guesses)
        grid_add(&grid, "Guessed");
    grid_end_row(&grid, SPAN("Function"));
    struct selection rows = select_rows(report, SELECT_HEAVIEST);
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = selected_row(rows, i);
        add_weight_cell(page, &grid, row->now.own);
        add_share_cell(&grid, row->now.own, report->now.total);
        add_weight_cell(page, &grid, row->now.total);
        add_share_cell(&grid, row->now.total, report->now.total);
        if (report->has_guesses)
            add_weight_cell(page, &grid, row->now.guessed);
        grid_end_row(&grid, row->name);
    }
    end_table(page, &grid);
}

static void add_side(struct page *page, const char *name, struct side_total side)
{
    buffer_add_text(&page->sentence, name);
    add_weight(page, &page->sentence, side.total);
    if (side.samples && side.samples != side.total) {
        buffer_add_text(&page->sentence, " in ");
        buffer_add_weight(&page->sentence, WHOLE(side.samples), "samples");
    }
}

static void write_totals(struct page *page)
{
    const rk_report *report = page->report;
    add_side(page, "Before: ", report->before);
    add_side(page, ". After: ", report->now);
    if (report->before.total) {
        double change = (double)(report->now.total - report->before.total);
        buffer_add_text(&page->sentence, " (");
        buffer_add_signed(&page->sentence, 100 * change / (double)report->before.total, 2);
        buffer_add_text(&page->sentence, "%)");
    }
    buffer_add_char(&page->sentence, '.');
    end_paragraph(page, true);
}

static void write_verdict(struct page *page)
{
    const rk_report *report = page->report;
    if (report->failures)
        buffer_printf(&page->sentence, "Gate failed: %zu function%s grew by ", report->failures,
                      report->failures == 1 ? "" : "s");
    else
        buffer_add_text(&page->sentence, "Gate passed: no function grew by ");
    buffer_add_decimal(&page->sentence, decimal_from_double(report->options.gate, 6));
    buffer_printf(&page->sentence, " point%s or more%s.", report->options.gate == 1 ? "" : "s",
                  report->now.samples && report->before.samples ? ", beyond sampling noise" : "");
    end_paragraph(page, true);
}

static void add_change_cells(struct page *page, struct grid *grid, int64_t before, int64_t now,
                             double points)
{
    const rk_report *report = page->report;
    buffer_add_signed(&grid->cells, points, 2);
    grid_end_cell(grid);
    if (report->options.absolute) {
        add_weight_cell(page, grid, before);
        add_weight_cell(page, grid, now);
    } else {
        add_share_cell(grid, before, report->before.total);
        add_share_cell(grid, now, report->now.total);
    }
}

static void write_changes(struct page *page, const char *heading, enum selection_kind kind)
{
    const rk_report *report = page->report;
    struct selection rows = select_rows(report, kind);
    buffer_printf(&page->sentence, "Largest %s in %s %s%s", heading,
                  report->options.by_total ? "total" : "own",
                  report->options.absolute ? "weight, in points of the total before"
                                           : "share, in points",
                  rows.count ? ":" : ": none.");
    end_paragraph(page, false);
    if (!rows.count)
        return;

    struct grid grid = {0};
    grid_add(&grid, "Own\tBefore\tAfter\tTotal\tBefore\tAfter");
    if (report->has_guesses)
        grid_add(&grid, "Guessed");
    grid_add(&grid, "Verdict");
    grid_end_row(&grid, SPAN("Function"));
    for (size_t i = 0; i < rows.count; i++) {
        const struct row *row = selected_row(rows, i);
        add_change_cells(page, &grid, row->before.own, row->now.own, row->own_change);
        add_change_cells(page, &grid, row->before.total, row->now.total, row->total_change);
        if (report->has_guesses)
            add_share_cell(&grid, row->now.guessed, report->now.total);
        grid_add(&grid, row->fails ? "FAILS" : row->is_noise ? "noise" : "");
        grid_end_row(&grid, row->name);
    }
    end_table(page, &grid);
}

void write_tables(const rk_report *report, bool as_markdown, struct buffer *out)
{
    struct page page = {.report = report, .is_markdown = as_markdown, .out = out};
    buffer_add_printable(&page.unit, span_of(report->unit));
    if (report->is_differential) {
        write_totals(&page);
        if (report->options.gate > 0)
            write_verdict(&page);
        write_changes(&page, "regressions", SELECT_REGRESSIONS);
        write_changes(&page, "gains", SELECT_GAINS);
    } else {
        write_heaviest(&page);
    }
    out->failed |= page.unit.failed || page.sentence.failed;
    buffer_free(&page.unit);
    buffer_free(&page.sentence);
}
