/* Labels and tooltips. */
#include "layout/layout.h"
#include "util/units.h"
#include "util/utf8.h"

#include <math.h>

/* Longer names are cut short in tooltips, so that XML readers accept the file. */
enum { LONGEST_NAME = 64 * 1024, WEIGHT_PLACES = 6 };

static struct span shown_name(const struct layout *layout, rk_node node)
{
    struct span name = name_without_suffix(tree_name(layout->tree, node));
    return node == RK_ROOT ? SPAN("all") : span_head(name, LONGEST_NAME);
}

static void add_in_unit(const struct layout *layout, struct buffer *text, struct decimal weight)
{
    if (layout->design->scales_units) {
        buffer_add_weight(text, weight, layout->options.count_name);
        return;
    }
    buffer_add_grouped(text, weight);
    buffer_add_char(text, ' ');
    buffer_add_text(text, layout->options.count_name);
}

static void format_weight(const struct layout *layout, struct buffer *text, double digits)
{
    double weight = digits / pow(10, layout->tree->scale) * layout->options.factor;
    int places = layout->design->scales_units ? MAX(layout->tree->scale, WEIGHT_PLACES) : 0;
    add_in_unit(layout, text, decimal_from_double(weight, places));
}

/* A whole count is written from its own digits, of which a double may not hold all. */
static void format_exact_weight(const struct layout *layout, struct buffer *text, int64_t digits)
{
    if (layout->options.factor == 1 && layout->tree->scale == 0)
        add_in_unit(layout, text, WHOLE(digits));
    else
        format_weight(layout, text, (double)digits);
}

/* East Asian letters and emoji take two cells of a font with one width. */
static size_t cells_of(const struct layout *layout, uint32_t character)
{
    bool is_wide = (character >= 0x2e80 && character <= 0xd7a3) ||
                   (character >= 0xff01 && character <= 0xff60) || character >= 0x1f300;
    return is_wide ? (size_t)layout->design->wide_cells : 1;
}

/* As much of the start of a name as fits. */
static struct span fitting(const struct layout *layout, struct span name, size_t room)
{
    struct span rest = name;
    for (size_t used = 0; rest.size;) {
        struct span after = rest;
        used += cells_of(layout, utf8_take(&after));
        if (used > room)
            break;
        rest = after;
    }
    return span_head(name, name.size - rest.size);
}

static bool fits(const struct layout *layout, struct span name, size_t room)
{
    return fitting(layout, name, room).size == name.size;
}

/* Whether what follows a dot ends a file's name, or marks a compiler's copy of a function. */
static bool is_ending(struct span text)
{
    static const char *const endings[] = {"cold", "constprop", "isra", "llvm", "part",
                                          "cpp",  "hpp",       "java", "mjs",  "php",
                                          "dll",  "dylib",     "exe"};
    size_t size = 0;
    while (size < text.size && is_letter(text.at[size]))
        size++;
    if (size <= 2)
        return !strchr("<_$", text.at[0]);
    if (size < text.size && (is_digit(text.at[size]) || text.at[size] == '_'))
        return false;
    return span_is_any(span_head(text, size), endings, COUNT_OF(endings));
}

/* Drops "a::", "a.", "a/" or "a`" from the start, if more than punctuation or an ending
 * follows. Nothing inside brackets or after a space is a qualifier. */
static bool drop_qualifier(struct span *name)
{
    size_t depth = 0;
    for (size_t at = 0; at < name->size && (depth || name->at[at] != ' '); at++) {
        char c = name->at[at];
        depth += c == '<' || c == '(' || c == '[';
        depth -= depth && (c == '>' || c == ')' || c == ']');
        struct span rest = span_from(*name, at);
        if (depth || !at ||
            !(span_strip_prefix(&rest, "::") || span_strip_prefix(&rest, ".") ||
              span_strip_prefix(&rest, "/") || span_strip_prefix(&rest, "`")))
            continue;
        if (rest.size && rest.at[0] != ':' && !(c == '.' && is_ending(rest))) {
            *name = rest;
            return true;
        }
    }
    return false;
}

static void shorten(const struct layout *layout, struct buffer *label, struct span name,
                    size_t room)
{
    const char *mark = layout->design->cut_mark;
    while (!layout->options.truncate_right && !fits(layout, name, room) && drop_qualifier(&name))
        continue;
    if (fits(layout, name, room)) {
        buffer_add(label, name);
    } else {
        buffer_add(label, fitting(layout, name, room - utf8_length(span_of(mark))));
        buffer_add_text(label, mark);
    }
}

text_id add_label(struct layout *layout, rk_node node)
{
    const rk_layout_options *options = &layout->options;
    double width = width_of(layout, node) * layout->pixels_per_unit;
    double cells =
        (width - layout->design->label_padding) / (options->font_size * options->font_width);
    if (cells < layout->design->shortest_label || (node == RK_ROOT && !layout->design->explains))
        return 0;
    buffer_clear(&layout->scratch);
    shorten(layout, &layout->scratch, shown_name(layout, node), (size_t)fmin(cells, LONGEST_NAME));
    if (node == RK_ROOT && !layout->tree->is_differential) {
        buffer_add_text(&layout->scratch, " · ");
        format_exact_weight(layout, &layout->scratch, layout->tree->nodes.at[node].total);
    }
    return add_text(layout, buffer_span(&layout->scratch));
}

static void add_share(const struct layout *layout, struct buffer *text, int64_t digits,
                      double whole)
{
    format_exact_weight(layout, text, digits);
    buffer_add_text(text, ", ");
    buffer_add_percent(text, (double)digits, whole, 2);
}

/* In points of the whole: of each side's own for shares, and of the baseline's for weights. */
static void add_change(const struct layout *layout, struct buffer *text, const char *what,
                       int64_t weight, int64_t baseline)
{
    const rk_tree *tree = layout->tree;
    double whole = (double)tree->nodes.at[RK_ROOT].baseline * tree->baseline_factor;
    double change = (double)weight - (double)baseline * tree->baseline_factor;
    buffer_add_text(text, what);
    buffer_add_signed(text, 100 * change / (whole > 0 ? whole : layout->whole), 2);
    buffer_add_text(text, " points");
}

static void add_comparison(const struct layout *layout, struct buffer *text,
                           const struct node *node)
{
    if (layout->design->scales_to_largest_change) {
        double change = (double)node->own - (double)node->own_baseline;
        change = layout->options.negate ? -change : change;
        buffer_add_text(text, change > 0 ? "; +" : "; ");
        buffer_add_percent(text, change, layout->whole, 2);
        return;
    }
    buffer_add_text(text, "; before: ");
    add_share(layout, text, node->baseline, (double)layout->tree->nodes.at[RK_ROOT].baseline);
    add_change(layout, text, "; total ", node->total, node->baseline);
    add_change(layout, text, ", own ", node->own, node->own_baseline);
}

text_id add_tooltip(struct layout *layout, rk_node index)
{
    const struct node *node = &layout->tree->nodes.at[index];
    struct buffer *text = &layout->scratch;
    buffer_clear(text);
    buffer_add(text, shown_name(layout, index));
    buffer_add_text(text, " (");
    if (index != RK_ROOT) {
        add_share(layout, text, node->total, layout->whole);
    } else {
        if (layout->whole > (double)node->total)
            format_weight(layout, text, layout->whole);
        else
            format_exact_weight(layout, text, node->total);
        buffer_add_text(text, ", 100%");
    }
    if (layout->tree->is_differential && (index != RK_ROOT || layout->design->explains))
        add_comparison(layout, text, node);
    if (node->guessed > 0) {
        buffer_add_text(text, "; ");
        buffer_add_percent(text, node->guessed, (double)node->total + (double)node->baseline, 0);
        buffer_add_text(text, " guessed");
    }
    buffer_add_char(text, ')');
    return add_text(layout, buffer_span(text));
}
