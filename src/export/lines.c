#include "export/lines.h"

enum { FLUSH_SIZE = 256 * 1024, NORMALIZED_PLACES = 6 };

static void flush(struct lines *lines)
{
    fwrite(buffer_span(&lines->pending).at, 1, lines->pending.size, lines->out);
    buffer_clear(&lines->pending);
}

/* Folded text has no escapes, so a name cannot keep a byte that would end it or its line. */
static struct span safe_name(struct lines *lines, struct span name)
{
    if (!span_contains(name, ";") && !span_contains(name, "\n") && !span_contains(name, "\r"))
        return name;
    buffer_clear(&lines->stack);
    buffer_add(&lines->stack, name);
    buffer_replace(&lines->stack, 0, ';', ':');
    buffer_replace(&lines->stack, 0, '\n', ' ');
    buffer_replace(&lines->stack, 0, '\r', ' ');
    uint32_t id = intern_add(&lines->safe_names, buffer_span(&lines->stack));
    return intern_key(&lines->safe_names, id);
}

static void add_header_word(struct lines *lines, string_id word)
{
    size_t start = lines->pending.size;
    buffer_add(&lines->pending, lines->names[word]);
    buffer_replace(&lines->pending, start, ' ', '_');
    buffer_replace(&lines->pending, start, '/', '_');
}

static void choose_all_columns(struct lines *lines, const rk_profile *profile)
{
    for (size_t i = 0; i < profile->columns.count; i++) {
        lines->columns[lines->column_count++] = &profile->columns.at[i];
        add_header_word(lines, profile->columns.at[i].name);
        buffer_add_char(&lines->pending, '/');
        add_header_word(lines, profile->columns.at[i].unit);
        buffer_add_char(&lines->pending, i + 1 < profile->columns.count ? ' ' : '\n');
    }
}

static void choose_weight_columns(struct lines *lines, const rk_profile *profile, bool normalizes)
{
    const struct column *weights = profile_weight_column(profile);
    if (profile->baseline != NO_COLUMN) {
        const struct column *baseline = &profile->columns.at[profile->baseline];
        lines->columns[lines->column_count++] = baseline;
        if (normalizes && column_total(baseline))
            lines->first_factor = (double)column_total(weights) / (double)column_total(baseline);
    }
    lines->columns[lines->column_count++] = weights;
}

bool lines_begin(struct lines *lines, const rk_profile *profile, FILE *out,
                 const rk_export_options *options)
{
    size_t strings = intern_count(&profile->symbols.strings);
    *lines = (struct lines){.out = out, .names = array_new(strings, sizeof(struct span))};
    lines->failed = !paths_init(&lines->paths, profile, false) || !lines->names;
    if (lines->failed)
        return false;
    for (string_id id = 0; id < strings; id++)
        lines->names[id] = safe_name(lines, profile_string(profile, id));
    string_id no_stack = intern_find(&profile->symbols.strings, SPAN(NO_STACK_NAME));
    if (options->blank_no_stack)
        lines->names[no_stack] = SPAN("");
    /* Only under a header can a count be negative. */
    if (options->headers || profile_weight_column(profile)->has_negatives)
        choose_all_columns(lines, profile);
    else
        choose_weight_columns(lines, profile, options->normalize);
    return true;
}

bool lines_finish(struct lines *lines)
{
    flush(lines);
    bool failed =
        lines->failed || lines->pending.failed || lines->stack.failed || lines->safe_names.failed;
    paths_free(&lines->paths);
    buffer_free(&lines->pending);
    intern_free(&lines->safe_names);
    free(lines->names);
    vec_free(&lines->frames);
    buffer_free(&lines->stack);
    return !failed;
}

void lines_write(struct lines *lines, struct span stack, const int64_t *counts)
{
    buffer_add(&lines->pending, stack);
    for (size_t i = 0; i < lines->column_count; i++) {
        struct decimal count = column_decimal(lines->columns[i], counts[i]);
        if (i == 0 && lines->first_factor != 0)
            count = decimal_from_double(decimal_to_double(count) * lines->first_factor,
                                        MAX(count.scale, NORMALIZED_PLACES));
        buffer_add_char(&lines->pending, ' ');
        buffer_add_decimal(&lines->pending, count);
    }
    buffer_add_char(&lines->pending, '\n');
    if (lines->pending.size >= FLUSH_SIZE)
        flush(lines);
}

void lines_write_path(struct lines *lines, stack_id path, size_t depth, const int64_t *counts)
{
    lines->failed |= !stacks_frames(lines->paths.table, path, &lines->frames);
    buffer_clear(&lines->stack);
    for (size_t i = 0; i < MIN(depth, lines->frames.count); i++) {
        if (i)
            buffer_add_char(&lines->stack, ';');
        buffer_add(&lines->stack, lines->names[lines->paths.names[lines->frames.at[i]]]);
    }
    lines_write(lines, buffer_span(&lines->stack), counts);
}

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
