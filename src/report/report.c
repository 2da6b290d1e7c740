#include "report/report.h"

#include "report/gate.h"
#include "report/json_report.h"
#include "report/tables.h"
#include "report/tally.h"
#include "util/options.h"
#include "util/stream.h"

static const rk_report_options DEFAULTS = {.version = RK_REPORT_OPTIONS_VERSION, .rows = 20};
static const struct options_type OPTIONS = {
    &DEFAULTS, sizeof DEFAULTS, {END_OF(rk_report_options, watch)}};

rk_status rk_report_options_init(rk_report_options *options, unsigned version)
{
    return options_init(&OPTIONS, options, version);
}

static int by_rank(const void *first, const void *second)
{
    const struct row *a = first;
    const struct row *b = second;
    if (a->fails != b->fails)
        return COMPARE(b->fails, a->fails);
    if (a->rank != b->rank)
        return COMPARE(b->rank, a->rank);
    return a->now.total != b->now.total ? COMPARE(b->now.total, a->now.total)
                                        : span_compare(a->name, b->name);
}

static int64_t count_samples(const rk_profile *profile, int column, const char *count_name)
{
    /* A unit of the user's means that weights which looked like counts are something else. */
    bool is_weight = column == profile->weight || column == profile->baseline;
    if (column == NO_COLUMN || (is_weight && count_name && strcmp(count_name, "samples") != 0))
        return 0;
    return MAX(column_total(&profile->columns.at[column]), 0);
}

static rk_status fill(rk_report *report, const rk_profile *profile,
                      const rk_report_options *options, rk_error *error)
{
    const char *unit = options->count_name ? options->count_name : rk_profile_unit(profile);
    report->options = *options;
    report->options.by_total |= options->watch != NULL;
    report->options.absolute |= profile->baseline == NO_COLUMN;
    report->options.count_name = report->options.watch = NULL;
    report->unit = intern_key(&report->texts, intern_add(&report->texts, span_of(unit))).at;
    report->scale = profile_weight_column(profile)->scale;
    report->is_differential = rk_profile_is_differential(profile);
    report->now.samples = count_samples(profile, profile->counts, options->count_name);
    report->before.samples = count_samples(profile, profile->baseline_counts, options->count_name);
    if (!tally_functions(report, profile) || report->texts.failed)
        return fail_memory(error);

    for (size_t i = 0; i < report->rows.count; i++) {
        struct row *row = &report->rows.at[i];
        row->rank = (double)(report->options.by_total ? row->now.total : row->now.own);
        report->has_guesses |= row->now.guessed || row->before.guessed;
    }
    if (report->is_differential)
        TRY(judge_changes(report, options->watch, error));
    vec_sort(&report->rows, by_rank);
    return RK_OK;
}

rk_status rk_report_build(rk_report **report, const rk_profile *profile,
                          const rk_report_options *options, rk_error *error)
{
    rk_report_options copy;
    *report = NULL;
    TRY(options_copy(&OPTIONS, &copy, options, error));
    options = &copy;
    if (options->rows < 0 || !(options->gate >= 0))
        return fail_with(error, RK_ERROR_ARGUMENT, "a report's rows and gate cannot be negative");
    rk_report *made = calloc(1, sizeof *made);
    rk_status status = made ? fill(made, profile, options, error) : fail_memory(error);
    if (status == RK_OK)
        *report = made;
    else
        rk_report_free(made);
    return status;
}

void rk_report_free(rk_report *report)
{
    if (!report)
        return;
    intern_free(&report->texts);
    vec_free(&report->rows);
    free(report);
}

rk_status rk_report_write(const rk_report *report, rk_report_format format, FILE *out,
                          rk_error *error)
{
    TRY(check_enum((int)format, RK_REPORT_JSON, "rk_report_format", error));
    struct buffer text = {0};
    if (format == RK_REPORT_JSON)
        write_json_report(report, &text);
    else
        write_tables(report, format == RK_REPORT_MARKDOWN, &text);
    return write_and_free(&text, out, error);
}

size_t rk_report_failures(const rk_report *report)
{
    return report->failures;
}

const char *rk_report_function(const rk_report *report, size_t rank, double *share)
{
    if (rank >= report->rows.count)
        return NULL;
    const struct row *row = &report->rows.at[rank];
    if (share && report->is_differential)
        *share = row->rank / 100;
    else if (share)
        *share = row->rank / (double)report->now.total;
    return row->name.at;
}

rk_status rk_report_write_stream(const rk_report *report, rk_report_format format,
                                 rk_write_fn *write, void *context, rk_error *error)
{
    struct stream stream;
    TRY(stream_open(&stream, write, context, error));
    return stream_close(&stream, rk_report_write(report, format, stream.file, error), error);
}
