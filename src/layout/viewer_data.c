/* What the viewer needs beyond the boxes: its settings, and either the whole profile or a few
 * facts on each box. src/render/viewer/ reads all three. */
#include "embed/embed.h"
#include "layout/layout.h"
#include "util/json_writer.h"
#include "util/workers.h"

#include <math.h>

enum { WIDTH_COLORS = 33, FACT_PLACES = 3 };

static void add_fact(struct buffer *facts, double value)
{
    buffer_add_char(facts, ' ');
    buffer_add_decimal(facts, decimal_from_double(value, FACT_PLACES));
}

/* "PARENT START TOTAL [WIDTH LANE BASELINE GUESSED WEAK]", then "|NAME" if the tooltip lacks it. */
text_id add_facts(struct layout *layout, rk_node index)
{
    const struct node *node = &layout->tree->nodes.at[index];
    struct buffer *facts = &layout->scratch;
    buffer_clear(facts);
    buffer_add_decimal(facts, WHOLE(layout->spots[node->parent].box - 1));
    add_fact(facts, layout->spots[index].start);
    add_fact(facts, (double)node->total);
    if (node->width != (double)node->total || node->lane || node->baseline || node->guessed > 0) {
        add_fact(facts, node->width);
        add_fact(facts, node->lane);
        add_fact(facts, (double)node->baseline);
        add_fact(facts, node->guessed);
        add_fact(facts, node->weak);
    }
    if (markup_of(layout, index)) {
        buffer_add_char(facts, '|');
        buffer_add(facts, name_without_suffix(tree_name(layout->tree, index)));
    }
    return add_text(layout, buffer_span(facts));
}

static void write_color(struct layout *layout, struct json_writer *json, const char *key,
                        struct color color)
{
    buffer_clear(&layout->scratch);
    buffer_add_color(&layout->scratch, color);
    json_string(json, key, buffer_span(&layout->scratch));
}

static void write_geometry(const struct layout *layout, struct json_writer *json)
{
    const rk_layout_options *options = &layout->options;
    json_bool(json, "classic", options->classic);
    json_bool(json, "icicle", options->icicle);
    json_number(json, "width", options->width);
    json_number(json, "top", layout->top);
    json_number(json, "footer", footer_height(layout));
    json_number(json, "bottom", layout->bottom);
    json_bool(json, "flattensRows", layout->flattens_rows);
    json_number(json, "frameHeight", options->frame_height);
    json_number(json, "fontSize", options->font_size);
    json_number(json, "fontWidth", options->font_width);
    json_number(json, "labelDrop", layout->picture->label_drop);
    json_number(json, "minWidth",
                fmax(options->min_width, options->min_share * (options->width - 2 * MARGIN)));
    json_bool(json, "truncateRight", options->truncate_right);
}

static void write_meaning(const struct layout *layout, struct json_writer *json)
{
    const rk_layout_options *options = &layout->options;
    const rk_tree *tree = layout->tree;
    json_text(json, "unit", options->count_name);
    json_text(json, "nameType", options->name_type);
    json_number(json, "scale", tree->scale);
    json_decimal(json, "factor", decimal_from_double(options->factor, DECIMAL_MAX_SCALE));
    json_number(json, "total", options->total);
    json_bool(json, "chart", tree->is_chart);
    json_bool(json, "byWeight", tree->sort == RK_SORT_WEIGHT);
    json_text(json, "comparison",
              !tree->is_differential                   ? "none"
              : tree->comparison == RK_COMPARE_SHARES  ? "shares"
              : tree->comparison == RK_COMPARE_CLASSIC ? "classic"
                                                       : "weights");
    json_bool(json, "ownChange", options->color_own_change);
    json_bool(json, "negate", options->negate);
}

static rk_status write_colors(struct layout *layout, struct json_writer *json, rk_error *error)
{
    const rk_palette *palette = layout->options.palette;
    size_t ramp = 0;
    TRY(palette_ramp(palette, SPAN(""), &ramp, error));
    json_bool(json, "dark", color_is_dark(layout->picture->background_top));
    write_color(layout, json, "searchColor", layout->theme.search);
    json_open(json, "widthColors", '[');
    for (int i = 0; layout->options.shading == RK_SHADE_WIDTH && i < WIDTH_COLORS; i++)
        write_color(layout, json, NULL,
                    palette_color(palette, ramp, shade_of_width(pow(i / (WIDTH_COLORS - 1.0), 2))));
    json_close(json, ']');
    return RK_OK;
}

static rk_status color_for_embedding(void *layout, struct span name, struct color *color,
                                     rk_error *error)
{
    return color_of_name(layout, name, color, error);
}

rk_status add_viewer_data(struct layout *layout, rk_error *error)
{
    struct json_writer json = {0};
    json_open(&json, NULL, '{');
    write_geometry(layout, &json);
    write_meaning(layout, &json);
    rk_status status = write_colors(layout, &json, error);
    json_close(&json, '}');
    layout->picture->viewer_settings = add_text(layout, buffer_span(&json.text));
    layout->failed |= json.text.failed;
    buffer_free(&json.text);
    if (status != RK_OK || !layout->options.embed)
        return status;
    const struct embed_options options = {color_for_embedding, layout,
                                          layout->options.jobs > 0 ? layout->options.jobs
                                                                   : core_count()};
    return embed_encode(&layout->picture->embedded, layout->options.embed, &options, error);
}
