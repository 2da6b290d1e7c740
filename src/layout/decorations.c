/* What surrounds the boxes: titles, the viewer's controls, a chart's ruler, and the legend. */
#include "layout/entities.h"
#include "layout/layout.h"
#include "util/units.h"
#include "util/utf8.h"

#include <math.h>

enum { SWATCH_WIDTH = 22, TICK_HEIGHT = 4, PIXELS_PER_TICK = 110, CONTROL_WIDTH = 100 };
enum { CHANGE_LEGEND_LINES = 2 };

static bool has_ruler(const struct layout *layout)
{
    return layout->tree->is_chart && layout->design->explains;
}

static bool shows_change_legend(const struct layout *layout)
{
    return layout->tree->is_differential && layout->design->explains;
}

/* Each line around the boxes is two font sizes high. */
static double line_height(const struct layout *layout)
{
    return 2 * layout->options.font_size;
}

double header_height(const struct layout *layout)
{
    int lines = (layout->options.subtitle != NULL) + has_ruler(layout);
    return (layout->design->header_lines + lines) * line_height(layout);
}

double footer_height(const struct layout *layout)
{
    int lines = 1 + layout->has_guesses + CHANGE_LEGEND_LINES * shows_change_legend(layout);
    return lines * line_height(layout) + MARGIN;
}

static text_id add_users_text(struct layout *layout, const char *text)
{
    if (!layout->design->reads_entities)
        return add_text(layout, span_of(text));
    buffer_clear(&layout->scratch);
    buffer_add_unescaped(&layout->scratch, span_of(text));
    return add_text(layout, buffer_span(&layout->scratch));
}

static const char *default_title(const struct layout *layout)
{
    if (layout->tree->is_chart)
        return "Flame Chart";
    if (shows_change_legend(layout))
        return "Differential Flame Graph";
    return layout->options.icicle ? "Icicle Graph" : "Flame Graph";
}

static void add_titles(struct layout *layout)
{
    const rk_layout_options *options = &layout->options;
    rk_picture *picture = layout->picture;
    bool has_title = options->title && *options->title;
    picture->title = add_users_text(layout, has_title ? options->title : default_title(layout));
    picture->notes = options->notes ? add_text(layout, span_of(options->notes)) : 0;
    struct caption title = {.id = "title",
                            .text = picture->title,
                            .x = options->width / 2,
                            .y = line_height(layout) + layout->design->title_drop,
                            .size = options->font_size + layout->design->title_growth,
                            .anchor = ANCHOR_MIDDLE,
                            .color = layout->theme.text};
    add_caption(layout, &picture->captions, title);
    if (options->subtitle)
        add_caption(layout, &picture->captions,
                    (struct caption){.id = "subtitle",
                                     .text = add_users_text(layout, options->subtitle),
                                     .x = title.x,
                                     .y = title.y + line_height(layout),
                                     .anchor = ANCHOR_MIDDLE,
                                     .color = layout->theme.faint_text});
}

static double details_baseline(const struct layout *layout)
{
    return layout->bottom + line_height(layout) / 2 + 5;
}

static void add_controls(struct layout *layout)
{
    double top = line_height(layout) + layout->design->title_drop;
    double bottom = details_baseline(layout);
    double right = layout->options.width - MARGIN;
    const struct {
        const char *id;
        const char *text;
        double x;
        double y;
        enum anchor anchor;
    } controls[] = {
        {"details", " ", MARGIN, bottom, ANCHOR_START},
        {"unzoom", "Reset Zoom", MARGIN, top, ANCHOR_START},
        {"search", "Search", right - 0.6 * CONTROL_WIDTH, top, ANCHOR_END},
        {"ignorecase", "ic", right - 0.3 * CONTROL_WIDTH, top, ANCHOR_END},
        {"help", "?", right - 2, top, ANCHOR_END},
        {"matched", " ", right, bottom, ANCHOR_END},
    };
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        add_caption(layout, &layout->picture->captions,
                    (struct caption){.id = controls[i].id,
                                     .text = add_text(layout, span_of(controls[i].text)),
                                     .x = controls[i].x,
                                     .y = controls[i].y,
                                     .anchor = controls[i].anchor,
                                     .color = layout->theme.text,
                                     .is_control = true});
}

/* The least of 1, 2 or 5 times a power of ten that is not below `least`. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    double ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

/* Adds what is in the scratch buffer as faint text. */
static void add_remark(struct layout *layout, enum layer_id layer, double x, double y)
{
    struct caption caption = {.x = x, .y = y, .size = layout->options.font_size};
    caption.text = add_text(layout, buffer_span(&layout->scratch));
    caption.color = layout->theme.faint_text;
    add_caption(layout, &layout->picture->layers[layer].captions, caption);
    buffer_clear(&layout->scratch);
}

/* All ticks are in one unit, and round in it. */
static void add_ruler(struct layout *layout)
{
    double least = fmax(PIXELS_PER_TICK / layout->pixels_per_unit, 1);
    double digits = pow(10, layout->tree->scale) / layout->options.factor;
    struct shown_unit unit = unit_to_show(2 * least / digits, layout->options.count_name);
    digits *= unit.size / unit.given_size;
    double amount = round_step(least / digits);
    double step = amount * digits;
    double baseline = layout->top - 2 * TICK_HEIGHT;
    buffer_clear(&layout->scratch);
    for (int tick = 0; tick * step < layout->full_width; tick++) {
        double x = MARGIN + tick * step * layout->pixels_per_unit;
        struct rectangle mark = {x, baseline - 2 * TICK_HEIGHT, 1, 3 * TICK_HEIGHT};
        add_patch(layout, LAYER_RULER, (struct patch){mark, PAINT_SOLID, layout->theme.faint_text});
        if (x + PIXELS_PER_TICK * 0.75 < layout->options.width) {
            buffer_add_grouped(&layout->scratch,
                               decimal_from_double(tick * amount, DECIMAL_MAX_SCALE));
            buffer_printf(&layout->scratch, " %s", unit.symbol);
            add_remark(layout, LAYER_RULER, x + TICK_HEIGHT, baseline);
        }
    }
}

/* A line of the legend, being filled from the left. */
struct legend {
    struct layout *layout;
    double x;
    double baseline;
};

static void add_swatch(const struct legend *legend, enum paint paint, struct color color)
{
    double size = legend->layout->options.font_size;
    struct rectangle place = {legend->x, legend->baseline - size + 1, SWATCH_WIDTH, size + 1};
    add_patch(legend->layout, LAYER_LEGEND, (struct patch){place, paint, color});
}

/* Adds `text` to the scratch buffer, and all that to the line. */
static void add_legend_text(struct legend *legend, const char *text)
{
    struct layout *layout = legend->layout;
    buffer_add_text(&layout->scratch, text);
    double length = (double)utf8_length(buffer_span(&layout->scratch));
    add_remark(layout, LAYER_LEGEND, legend->x + SWATCH_WIDTH + 6, legend->baseline);
    legend->x += 2 * SWATCH_WIDTH + length * layout->options.font_size * 0.56;
}

static void add_guess_legend(struct legend legend)
{
    add_swatch(&legend, PAINT_SOLID, RGB(0xf9b171));
    add_swatch(&legend, PAINT_HATCH, RGB(0));
    add_legend_text(&legend, "guessed: callers restored to truncated stacks");
    if (!legend.layout->has_weak_guesses)
        return;
    add_swatch(&legend, PAINT_SOLID, RGB(0xf9b171));
    add_swatch(&legend, PAINT_FADE, RGB(0));
    add_swatch(&legend, PAINT_HATCH, RGB(0));
    add_legend_text(&legend, "guessed with low confidence");
}

static void add_change_legend(struct legend legend)
{
    struct layout *layout = legend.layout;
    const rk_tree *tree = layout->tree;
    double before = (double)tree->nodes.at[RK_ROOT].baseline * tree->baseline_factor;
    double points = 100 * largest_change(layout) / (before > 0 ? before : layout->whole);
    for (int side = -1; side <= 1; side++) {
        add_swatch(&legend, PAINT_SOLID, color_of_change(layout->options.negate ? -side : side));
        if (side)
            buffer_add_signed(&layout->scratch, side * points, 2);
        add_legend_text(&legend, side ? " points" : "no change");
    }
    buffer_printf(&layout->scratch, "Colour: change in %s %s. Width: %s.",
                  layout->options.color_own_change ? "own" : "total",
                  tree->comparison == RK_COMPARE_SHARES ? "share" : "weight",
                  tree->comparison == RK_COMPARE_CLASSIC || tree->is_chart
                      ? "after"
                      : "before and after together, so that what vanished shows");
    add_remark(layout, LAYER_LEGEND, MARGIN, legend.baseline + line_height(layout));
}

void add_decorations(struct layout *layout)
{
    add_titles(layout);
    add_controls(layout);
    if (has_ruler(layout))
        add_ruler(layout);
    buffer_clear(&layout->scratch);
    struct legend legend = {layout, MARGIN, details_baseline(layout) + line_height(layout)};
    if (shows_change_legend(layout)) {
        add_change_legend(legend);
        legend.baseline += CHANGE_LEGEND_LINES * line_height(layout);
    }
    if (layout->has_guesses)
        add_guess_legend(legend);
}
