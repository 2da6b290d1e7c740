#include "batch/record.h"

#include "pipeline/output.h"
#include "util/index.h"
#include "util/utf8.h"

#define SIGNATURE "rekindle-record 1"

static bool split_fields(struct record *record)
{
    struct span rest = buffer_span(&record->text);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        record->fields[i] = span_take(&rest, '\n');
    return !record->text.failed && span_is(record->fields[FIELD_SIGNATURE], SIGNATURE) &&
           record->fields[FIELD_HTML].size;
}

bool record_load(struct record *record, const struct site *site, const char *stem)
{
    struct buffer path = {0};
    buffer_clear(&record->text);
    rk_status status =
        read_small_file(site_path(site, &path, RECORDS_FOLDER "/%s", stem), &record->text, NULL);
    buffer_free(&path);
    return status == RK_OK && split_fields(record);
}

bool record_make(struct record *record, const struct site *site, const struct summary *summary)
{
    struct buffer *text = &record->text;
    const rk_profile *profile = summary->profile;
    buffer_printf(text, SIGNATURE "\n%jx\n%s\n", (uintmax_t)summary->key, summary->status);
    buffer_add_printable(text, span_of(summary->name));
    buffer_add_char(text, '\n');
    buffer_add_printable(text, span_of(profile ? rk_profile_unit(profile) : ""));
    buffer_add_char(text, '\n');
    if (profile && site->embedding_target && !rk_profile_is_differential(profile))
        buffer_printf(text, GRAPHS_FOLDER "/%s.%s", summary->stem, site->embedding_target->name);
    buffer_add_char(text, '\n');
    buffer_add(text, summary->files);
    buffer_add(text, summary->diff_files);
    buffer_add_char(text, '\n');
    add_summary_json(text, summary);
    add_summary_card(text, summary);
    return split_fields(record);
}
