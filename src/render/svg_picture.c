/* The part of an SVG that is seen. */
#include "render/svg.h"
#include "util/number.h"

/* One path holds at most this many rectangles, so that XML readers accept its attribute. */
enum { PATCHES_PER_PATH = 10000 };

static const char *const LAYER_IDS[LAYER_COUNT] = {"silhouette", "guesses", "marks",
                                                   "lanes",      "ruler",   "legend"};

static const char *const PAINT_FILLS[] = {
    [PAINT_HATCH] = "url(#hatch)", [PAINT_FADE] = "#fff", [PAINT_COMB] = "url(#comb)"};

static void write_color(struct xml_writer *xml, const char *name, struct color color)
{
    buffer_add_color(&xml->value, color);
    xml_built_attribute(xml, name);
}

static void write_stop(struct xml_writer *xml, const char *offset, struct color color)
{
    xml_open(xml, "stop");
    xml_attribute(xml, "offset", offset);
    write_color(xml, "stop-color", color);
    xml_close(xml);
}

struct stripes {
    const char *id;
    double period;
    double width;
    double opacity;
    const char *transform; /* Or NULL. */
};

static void write_stripes(struct xml_writer *xml, const struct stripes *stripes)
{
    xml_open(xml, "pattern");
    xml_attribute(xml, "id", stripes->id);
    xml_number_attribute(xml, "width", stripes->period);
    xml_number_attribute(xml, "height", stripes->period);
    xml_attribute(xml, "patternUnits", "userSpaceOnUse");
    if (stripes->transform)
        xml_attribute(xml, "patternTransform", stripes->transform);
    xml_open(xml, "rect");
    xml_number_attribute(xml, "width", stripes->width);
    xml_number_attribute(xml, "height", stripes->period);
    xml_number_attribute(xml, "opacity", stripes->opacity);
    xml_close(xml);
    xml_close(xml);
}

static void write_definitions(struct xml_writer *xml, const rk_picture *picture)
{
    xml_open(xml, "defs");
    xml_open(xml, "linearGradient");
    xml_attribute(xml, "id", "background");
    xml_attribute(xml, "x2", "0");
    xml_attribute(xml, "y2", "1");
    write_stop(xml, "5%", picture->background_top);
    write_stop(xml, "95%", picture->background_bottom);
    xml_close(xml);

    write_stripes(
        xml, &(struct stripes){"hatch", HATCH_PERIOD, HATCH_STRIPE, HATCH_OPACITY, "rotate(45)"});
    if (picture->has_marks)
        write_stripes(xml, &(struct stripes){"comb", COMB_PERIOD, COMB_STRIPE, COMB_OPACITY, NULL});
    xml_close_line(xml);
}

static void write_caption(struct xml_writer *xml, const rk_picture *picture,
                          const struct caption *caption)
{
    xml_open(xml, "text");
    if (caption->id)
        xml_attribute(xml, "id", caption->id);
    xml_number_attribute(xml, "x", caption->x);
    xml_number_attribute(xml, "y", caption->y);
    xml_number_attribute(xml, "font-size", caption->size);
    write_color(xml, "fill", caption->color);
    if (caption->anchor != ANCHOR_START)
        xml_attribute(xml, "text-anchor", caption->anchor == ANCHOR_END ? "end" : "middle");
    if (caption->is_control)
        xml_attribute(xml, "visibility", "hidden");
    xml_text(xml, picture_text(picture, caption->text));
    xml_close_line(xml);
}

static void add_length(struct buffer *markup, const char *before, double length)
{
    buffer_add_text(markup, before);
    buffer_add_decimal(markup, decimal_from_double(length, 2));
}

static void write_path(struct xml_writer *xml, const struct patch *like)
{
    xml_open(xml, "path");
    xml_built_attribute(xml, "d");
    if (like->paint == PAINT_SOLID)
        write_color(xml, "fill", like->color);
    else
        xml_attribute(xml, "fill", PAINT_FILLS[like->paint]);
    if (like->paint == PAINT_FADE)
        xml_number_attribute(xml, "opacity", FADE_OPACITY);
    xml_close(xml);
}

/* Patches of one paint share a path until their colour changes. */
static void write_patches(struct xml_writer *xml, const struct picture_layer *layer,
                          enum paint paint)
{
    const struct patch *first = NULL;
    for (size_t i = 0; i < layer->patches.count; i++) {
        const struct patch *patch = &layer->patches.at[i];
        if (patch->paint != paint)
            continue;
        if (first &&
            (!color_equal(first->color, patch->color) || patch - first > PATCHES_PER_PATH)) {
            write_path(xml, first);
            first = NULL;
        }
        first = first ? first : patch;
        add_length(&xml->value, "M", patch->place.x);
        add_length(&xml->value, " ", patch->place.y);
        add_length(&xml->value, "h", patch->place.width);
        add_length(&xml->value, "v", patch->place.height);
        add_length(&xml->value, "h", -patch->place.width);
        buffer_add_char(&xml->value, 'z');
    }
    if (first)
        write_path(xml, first);
}

static void write_layer(struct xml_writer *xml, const rk_picture *picture, enum layer_id id)
{
    const struct picture_layer *layer = &picture->layers[id];
    xml_open(xml, "g");
    xml_attribute(xml, "id", LAYER_IDS[id]);
    xml_attribute(xml, "pointer-events", "none");
    write_patches(xml, layer, PAINT_SOLID);
    write_patches(xml, layer, PAINT_FADE);
    write_patches(xml, layer, PAINT_HATCH);
    write_patches(xml, layer, PAINT_COMB);
    for (size_t i = 0; i < layer->captions.count; i++)
        write_caption(xml, picture, &layer->captions.at[i]);
    xml_close_line(xml);
}

static void open_frame(struct xml_writer *xml, const rk_picture *picture,
                       const struct markup *markup)
{
    xml_open(xml, markup && markup->is_link ? "a" : "g");
    for (const char *name = markup ? picture_text(picture, markup->attributes) : ""; *name;) {
        const char *value = name + strlen(name) + 1;
        xml_attribute(xml, name, value);
        name = value + strlen(value) + 1;
    }
}

/* This, and the empty label that most frames have, hold no user's text. Written in one piece, they
 * halve the time that a frame takes. */
static void write_rectangle(struct xml_writer *xml, const struct box *box)
{
    struct buffer *markup = &xml->value;
    add_length(markup, "<rect x=\"", box->place.x);
    add_length(markup, "\" y=\"", box->place.y);
    add_length(markup, "\" width=\"", box->place.width);
    add_length(markup, "\" height=\"", box->place.height);
    buffer_add_text(markup, "\" fill=\"");
    buffer_add_color(markup, box->fill);
    add_length(markup, "\" rx=\"", CORNER_RADIUS);
    buffer_add_text(markup, box->label ? "\"/>" : "\"/><text/>");
    xml_raw(xml, buffer_span(markup));
    buffer_clear(markup);
}

static void write_label(struct xml_writer *xml, const rk_picture *picture, const struct box *box)
{
    const struct rectangle *place = &box->place;
    xml_open(xml, "text");
    xml_number_attribute(xml, "x", place->x + LABEL_INSET);
    xml_number_attribute(xml, "y", place->y + place->height / 2 + picture->label_drop);
    if (box->has_light_label)
        xml_attribute(xml, "fill", "#fff");
    xml_text(xml, picture_text(picture, box->label));
    xml_close(xml);
}

static void write_box(struct xml_writer *xml, const rk_picture *picture, const struct box *box)
{
    open_frame(xml, picture, box->markup ? &picture->markups.at[box->markup - 1] : NULL);
    if (box->facts)
        xml_attribute(xml, "data-rk", picture_text(picture, box->facts));
    xml_element(xml, "title", picture_text(picture, box->tooltip));

    write_rectangle(xml, box);
    if (box->label)
        write_label(xml, picture, box);
    xml_close_line(xml);
}

static void write_frames(struct xml_writer *xml, const rk_picture *picture)
{
    xml_open(xml, "g");
    xml_attribute(xml, "id", "frames");
    xml_attribute(xml, "font-family", picture_text(picture, picture->label_font));
    xml_number_attribute(xml, "font-size", picture->font_size);
    if (picture->has_stroke) {
        write_color(xml, "stroke", picture->stroke);
        xml_attribute(xml, "stroke-width", "0.5");
    }
    xml_raw(xml, SPAN("\n"));
    for (size_t i = 0; i < picture->boxes.count; i++)
        write_box(xml, picture, &picture->boxes.at[i]);
    xml_close_line(xml);
}

void write_static_picture(struct xml_writer *xml, const rk_picture *picture)
{
    write_definitions(xml, picture);
    xml_open(xml, "rect");
    xml_attribute(xml, "id", "canvas");
    xml_attribute(xml, "width", "100%");
    xml_attribute(xml, "height", "100%");
    xml_attribute(xml, "fill", "url(#background)");
    xml_close_line(xml);
    for (size_t i = 0; i < picture->captions.count; i++)
        write_caption(xml, picture, &picture->captions.at[i]);
    write_layer(xml, picture, LAYER_SILHOUETTE);
    write_frames(xml, picture);
    for (enum layer_id id = LAYER_GUESSES; id < LAYER_COUNT; id++)
        if (picture->has_marks || (id != LAYER_MARKS && id != LAYER_LANES))
            write_layer(xml, picture, id);
}

void write_frame_templates(struct xml_writer *xml, const rk_picture *picture)
{
    xml_open(xml, "defs");
    xml_attribute(xml, "id", "frame-templates");
    for (size_t i = 0; i < picture->markups.count; i++) {
        const struct markup *markup = &picture->markups.at[i];
        open_frame(xml, picture, markup);
        xml_attribute(xml, "data-rk", picture_text(picture, markup->frame_name));
        xml_element(xml, "title", picture_text(picture, markup->tooltip));
        xml_close_line(xml);
    }
    xml_close_line(xml);
}
