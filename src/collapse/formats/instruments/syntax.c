#include "collapse/formats/instruments/syntax.h"

#include <math.h>

#define LARGEST_AMOUNT 1e18

struct unit {
    const char *symbol;
    enum measure measure;
    double size;
};

/* A measure's first unit is its usual one. Both the micro sign and the letter mu occur. */
static const struct unit UNITS[] = {
    {"", MEASURE_PLAIN, 1},         {"ms", MEASURE_TIME, 1e6},      {"ns", MEASURE_TIME, 1},
    {"\u00b5s", MEASURE_TIME, 1e3}, {"\u03bcs", MEASURE_TIME, 1e3}, {"us", MEASURE_TIME, 1e3},
    {"s", MEASURE_TIME, 1e9},       {"min", MEASURE_TIME, 60e9},    {"h", MEASURE_TIME, 3600e9},
    {"cycles", MEASURE_CYCLES, 1},  {"cycle", MEASURE_CYCLES, 1},   {"Kc", MEASURE_CYCLES, 1e3},
    {"Mc", MEASURE_CYCLES, 1e6},    {"Gc", MEASURE_CYCLES, 1e9},    {"Tc", MEASURE_CYCLES, 1e12},
    {"Bytes", MEASURE_BYTES, 1},    {"Byte", MEASURE_BYTES, 1},     {"bytes", MEASURE_BYTES, 1},
    {"KB", MEASURE_BYTES, 0x1p10},  {"KiB", MEASURE_BYTES, 0x1p10}, {"MB", MEASURE_BYTES, 0x1p20},
    {"MiB", MEASURE_BYTES, 0x1p20}, {"GB", MEASURE_BYTES, 0x1p30},  {"GiB", MEASURE_BYTES, 0x1p30},
    {"TB", MEASURE_BYTES, 0x1p40},  {"TiB", MEASURE_BYTES, 0x1p40},
};

static const struct unit *find_unit(struct span symbol, enum measure bare)
{
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (symbol.size ? span_is(symbol, UNITS[i].symbol) : UNITS[i].measure == bare)
            return &UNITS[i];
    return NULL;
}

/* Takes all up to a digit, or to a space of any width. */
static struct span take_symbol(struct span *text)
{
    const char *start = text->at;
    for (struct span rest = *text; rest.size && !is_digit(rest.at[0]) && !take_any_space(&rest);)
        rest = *text = span_from(rest, 1);
    return span_between(start, text->at);
}

bool instruments_parse_amount(struct span text, enum measure bare, struct amount *amount,
                              enum measure *measure)
{
    *amount = (struct amount){0};
    *measure = MEASURE_ANY;
    if (span_is(text, "-") || span_starts(text, "- "))
        return true;
    struct figure figure;
    if (!figure_take(&text, ARE_THOUSANDS, &figure))
        return false;
    const struct unit *unit = find_unit(take_symbol(&text), bare);
    /* The percentage is never used: it can read 0.0% on a heavy row. */
    if (!unit || (text.size && !span_ends(text, "%")))
        return false;
    /* Anything above zero is printed in a unit that shows it, so "0 s" is exact. */
    if (figure.value.digits) {
        amount->value = round(decimal_to_double(figure.value) * unit->size);
        amount->slack = figure.slack * unit->size;
        *measure = unit->measure;
    }
    return amount->value <= LARGEST_AMOUNT;
}

static enum measure measure_of(struct span cell)
{
    struct amount amount;
    enum measure measure;
    return instruments_parse_amount(cell, MEASURE_PLAIN, &amount, &measure) ? measure : MEASURE_ANY;
}

static bool is_weight_title(struct span title)
{
    return span_starts(title, "Weight") || span_starts(title, "Running Time") ||
           span_starts(title, "Bytes Used");
}

static bool is_self_title(struct span title)
{
    return span_starts(title, "Self") && !span_contains(title, "%") &&
           !span_contains(title, "Count") && !span_contains(title, "#");
}

static bool has_name_title(struct span line, char separator)
{
    while (line.size) {
        struct span title = span_trim(span_take(&line, separator));
        span_strip_prefix(&title, "\"");
        span_strip_suffix(&title, "\"");
        if (span_is(title, "Symbol Name") || span_is(title, "Symbol Names"))
            return true;
    }
    return false;
}

char instruments_header_separator(struct span line)
{
    if (!span_contains(line, "Symbol Name"))
        return 0;
    line = span_trim(line);
    span_strip_prefix(&line, "\"");
    bool starts_with_title =
        is_weight_title(line) || span_starts(line, "Self") || span_starts(line, "Symbol Name");
    bool has_figures = span_contains(line, "Self") || span_contains(line, "Count");
    if (has_name_title(line, '\t') && (has_figures || is_weight_title(line)))
        return '\t';
    if (!starts_with_title || !has_figures)
        return 0;
    if (has_name_title(line, ','))
        return ',';
    if (has_name_title(line, ';'))
        return ';';
    return span_ends(line, " Symbol Name") || span_ends(line, " Symbol Names") ? ' ' : 0;
}

bool instruments_is_row(struct span line)
{
    line = span_trim_left(line);
    struct span weight = span_trim(span_take(&line, '\t'));
    if (!span_ends(weight, "%") || measure_of(weight) <= MEASURE_PLAIN)
        return false;
    struct amount amount;
    enum measure measure;
    struct span second = span_trim(span_take(&line, '\t'));
    return instruments_parse_amount(second, MEASURE_PLAIN, &amount, &measure) &&
           span_trim(line).size;
}

struct layout instruments_layout_of_header(const struct cells *header, char separator)
{
    struct layout layout = {.separator = separator,
                            .cell_count = header->row.count,
                            .name_cell = header->row.count - 1,
                            .self_cell = NO_CELL,
                            .count_cell = cells_find(header, "Count")};
    for (size_t i = header->row.count; i-- > 0;) {
        struct span title = cells_text(header, i);
        if (span_starts(title, "Symbol Name"))
            layout.name_cell = i;
        else if (is_weight_title(title) && !span_contains(title, "%"))
            layout.weight_cell = i;
        else if (is_self_title(title))
            layout.self_cell = i;
    }
    return layout;
}

struct layout instruments_layout_of_row(const struct cells *row)
{
    bool has_count = measure_of(cells_text(row, 0)) == MEASURE_BYTES &&
                     measure_of(cells_text(row, 1)) == MEASURE_PLAIN;
    return (struct layout){.separator = '\t',
                           .cell_count = row->row.count,
                           .name_cell = row->row.count - 1,
                           .self_cell = has_count ? NO_CELL : 1,
                           .count_cell = has_count ? 1 : NO_CELL};
}

/* "kiln (4100)", "Main Thread 0x1a2b", "worker (0x1a2b)" or "worker 0x1a2b (kiln, pid: 4100)" */
bool instruments_names_context(struct span name)
{
    struct span id = span_take_last_word(&name);
    bool is_bracketed = span_strip_suffix(&id, ")") &&
                        (span_strip_prefix(&id, "(") || span_ends(span_trim(name), "pid:"));
    if (!name.size)
        return false;
    if (span_strip_prefix(&id, "0x"))
        return span_all(id, is_hex_digit) && !span_ends(span_trim(name), "+");
    return is_bracketed && span_all(id, is_digit);
}
