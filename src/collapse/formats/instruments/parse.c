#include "collapse/formats/instruments/parse.h"

struct parser {
    struct reading *reading;
    struct weighed_tree *tree;
    struct layout layout; /* It has no cells until a header or a row has been seen. */
    struct cells cells;
};

static bool split(struct parser *parser, struct span line, char separator, size_t most)
{
    return profile_allocated(parser->reading->profile,
                             cells_split(&parser->cells, line, separator, most));
}

/* The first weight settles what the whole tree measures. */
static bool parse_weight(struct parser *parser, size_t cell, struct amount *amount)
{
    struct weighed_tree *tree = parser->tree;
    struct span text = cells_text(&parser->cells, cell);
    bool is_self = cell == parser->layout.self_cell;
    enum measure bare = is_self && tree->measure ? tree->measure : MEASURE_PLAIN;
    enum measure measure;
    if (!instruments_parse_amount(text, bare, amount, &measure)) {
        reading_skip(parser->reading, "the weight '%.*s' is not a number in a known unit",
                     SPAN_QUOTE(text));
        return false;
    }
    if (!tree->measure)
        tree->measure = measure;
    if (measure && measure != tree->measure) {
        reading_skip(parser->reading, "the weight '%.*s' is of another kind than those above it",
                     SPAN_QUOTE(text));
        return false;
    }
    return true;
}

static bool parse_count(struct parser *parser, double *count)
{
    struct span text = cells_text(&parser->cells, parser->layout.count_cell);
    struct figure figure;
    if (!figure_parse(text, ARE_THOUSANDS, &figure)) {
        reading_skip(parser->reading, "the count '%.*s' is not a number", SPAN_QUOTE(text));
        return false;
    }
    *count = decimal_to_double(figure.value);
    return true;
}

static void parse_row(struct parser *parser, struct span line)
{
    const struct layout *layout = &parser->layout;
    struct weighed_tree *tree = parser->tree;
    if (layout->weight_cell == 0 && layout->name_cell != 0)
        line = span_trim_left(line);
    if (!split(parser, line, layout->separator, layout->cell_count))
        return;
    if (!cells_text(&parser->cells, layout->name_cell).size) {
        reading_skip(parser->reading, "the row '%.*s' has no symbol name", SPAN_QUOTE(line));
        return;
    }
    struct cell name = parser->cells.row.at[layout->name_cell];
    struct weighed_row row = {0};
    if (!parse_weight(parser, layout->weight_cell, &row.weight) ||
        (layout->self_cell != NO_CELL && !parse_weight(parser, layout->self_cell, &row.self)) ||
        (layout->count_cell != NO_CELL && !parse_count(parser, &row.count))) {
        call_tree_skip(&tree->calls, name.indent);
        return;
    }
    row_id id = call_tree_add(&tree->calls, name.indent, &(struct frame_facts){.name = name.text});
    if (id && profile_allocated(parser->reading->profile, vec_extend(&tree->rows, id + 1)))
        tree->rows.at[id] = row;
}

static void begin_copy(struct parser *parser, struct layout layout)
{
    parser->layout = layout;
    parser->tree->has_self_column |= layout.self_cell != NO_CELL;
    parser->tree->has_count_column |= layout.count_cell != NO_CELL;
    call_tree_restart(&parser->tree->calls);
}

static rk_status parse_line(struct parser *parser, struct span line)
{
    char separator = instruments_header_separator(line);
    if (separator == ' ')
        return fail_with(parser->reading->error, RK_ERROR_DATA,
                         "line %ju: the tabs of this Instruments copy have become spaces, which "
                         "hides the depth of its rows; copy it again, and run: pbpaste > FILE",
                         (uintmax_t)parser->reading->line);
    if (separator) {
        /* Pasting can indent the header and the rows differently, even with tabs. */
        if (split(parser, span_trim_left(line), separator, ALL_CELLS))
            begin_copy(parser, instruments_layout_of_header(&parser->cells, separator));
        return RK_OK;
    }
    if (!parser->layout.cell_count && instruments_is_row(line) &&
        split(parser, span_trim_left(line), '\t', ALL_CELLS))
        begin_copy(parser, instruments_layout_of_row(&parser->cells));
    if (parser->layout.cell_count && !cells_are_blank(line, parser->layout.separator))
        parse_row(parser, line);
    return RK_OK;
}

rk_status instruments_parse(struct weighed_tree *tree)
{
    struct reading *reading = tree->calls.reading;
    struct parser parser = {.reading = reading, .tree = tree};
    rk_status status = RK_OK;
    for (struct span line; status == RK_OK && reading_next_line(reading, &line);)
        status = parse_line(&parser, span_trim_right(line));
    cells_free(&parser.cells);
    TRY(status);
    TRY(reading_status(reading));
    if (!parser.layout.cell_count)
        return fail_with(reading->error, RK_ERROR_DATA,
                         "it has no header with 'Symbol Name'; in Instruments, select the "
                         "top row of the call tree and choose Edit > Deep Copy");
    return RK_OK;
}
