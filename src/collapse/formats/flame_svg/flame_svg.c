/* The pictures of flamegraph.pl and of inferno, which py-spy and cargo-flamegraph draw with. Each
 * frame is a tooltip, with its name and weight, and a rectangle whose place shows its caller. */
#include "collapse/common/xml.h"
#include "collapse/formats/flame_svg/boxes.h"
#include "collapse/reader.h"

struct picture {
    struct reading *reading;
    drawn_boxes boxes;
    struct buffer tooltip; /* Of the rectangle that comes next. */
    struct buffer digits;
    bool is_differential;
};

struct tooltip {
    struct span name;
    struct span count;
    struct span unit;
    struct span shares;
};

/* "NAME (1,602 samples, 80.10%)", or with "; +2.00%" after the share in a differential. Both the
 * name and the unit can hold brackets, so this works from the end. */
static bool parse_tooltip(struct span text, struct tooltip *tooltip)
{
    size_t comma = span_find_last(text, ", ");
    if (!span_ends(text, "%)") || comma == SPAN_NOT_FOUND)
        return false;
    tooltip->shares = span_from(text, comma + strlen(", "));
    text = span_head(text, comma);
    for (size_t open = comma; open-- > 0;) {
        if (text.at[open] == '(' && open + 1 < comma && is_digit(text.at[open + 1])) {
            tooltip->name = span_trim_right(span_head(text, open));
            tooltip->unit = span_from(text, open + 1);
            tooltip->count = span_take_word(&tooltip->unit);
            return true;
        }
    }
    return false;
}

static bool parse_count(struct picture *picture, struct span text, struct decimal *count)
{
    buffer_clear(&picture->digits);
    while (text.size)
        buffer_add(&picture->digits, span_take(&text, ','));
    return !decimal_parse(buffer_span(&picture->digits), count);
}

/* inferno gives percentages of the width. */
static bool parse_coordinate(const struct xml_element *rect, const char *name, double *coordinate)
{
    struct span text = xml_attribute_value(rect, name);
    struct decimal value = {0};
    span_strip_suffix(&text, "%");
    bool is_number = !decimal_parse(text, &value);
    *coordinate = decimal_to_double(value);
    return is_number;
}

static void add_column(rk_profile *profile, struct span unit)
{
    if (profile->columns.count)
        return;
    bool is_samples = !unit.size || span_is(unit, "samples");
    profile_add_column(profile, is_samples ? SPAN("samples") : unit,
                       is_samples ? SPAN("count") : unit);
}

static void add_box(struct picture *picture, const struct xml_element *rect, struct span text)
{
    rk_profile *profile = picture->reading->profile;
    struct drawn_box box = {.order = (uint32_t)picture->boxes.count};
    struct tooltip tooltip = {0};
    if (!parse_coordinate(rect, "x", &box.x) || !parse_coordinate(rect, "y", &box.y) ||
        !parse_coordinate(rect, "width", &box.width) || box.width < 0) {
        reading_skip(picture->reading, "the frame '%.*s' has no place", SPAN_QUOTE(text));
        return;
    }
    box.has_total =
        parse_tooltip(text, &tooltip) && parse_count(picture, tooltip.count, &box.total);
    /* Only the root's share has no decimals. The first versions called it "all samples". */
    box.is_root =
        box.has_total && span_starts(tooltip.name, "all") && span_is(tooltip.shares, "100%)");
    if (box.is_root)
        add_column(profile, tooltip.unit);
    picture->is_differential |= box.has_total && span_contains(tooltip.shares, ";");
    struct span name = box.has_total ? tooltip.name : text;
    box.location = symbols_add_named(&profile->symbols, name.size ? name : SPAN("[unknown]"));
    profile_allocated(profile, vec_push(&picture->boxes, box));
}

/* Early versions have no title, but a handler s('TOOLTIP') on the rectangle or on its group. */
static rk_status open_element(void *context, const struct xml_element *element)
{
    struct picture *picture = context;
    struct span script = xml_attribute_value(element, "onmouseover");
    bool has_script = span_strip_prefix(&script, "s('") && span_strip_suffix(&script, "')");
    bool is_rect = span_is(element->name, "rect");
    if (is_rect && (has_script || picture->tooltip.size))
        add_box(picture, element, has_script ? script : buffer_span(&picture->tooltip));
    buffer_clear(&picture->tooltip);
    if (!is_rect && has_script)
        buffer_add(&picture->tooltip, script);
    return RK_OK;
}

static rk_status close_element(void *context, struct span name, struct span text)
{
    struct picture *picture = context;
    buffer_clear(&picture->tooltip);
    if (span_is(name, "title"))
        buffer_add(&picture->tooltip, span_trim(text));
    return picture->tooltip.failed || picture->digits.failed ? fail_memory(picture->reading->error)
                                                             : RK_OK;
}

static rk_status read_flame_svg(struct reading *reading)
{
    /* Frames are in no order, so part of a picture would not be part of its stacks. */
    static const struct xml_handler handler = {.open = open_element, .close = close_element};
    struct picture picture = {.reading = reading};
    rk_status status = xml_read(reading, &handler, &picture);
    if (status == RK_OK)
        status = add_stacks_of_boxes(reading, &picture.boxes);
    vec_free(&picture.boxes);
    buffer_free(&picture.tooltip);
    buffer_free(&picture.digits);
    TRY(status);
    reading_note(reading, "%s",
                 "this is a picture; frames that were too narrow to draw are lost, and count as "
                 "their callers' own weight");
    if (picture.is_differential)
        reading_note(reading, "%s",
                     "it is a differential, of which only the second profile can be read");
    return RK_OK;
}

static enum bid bid_flame_svg(const struct head *head)
{
    enum { PREAMBLE_SIZE = 4096 };
    struct span start = span_head(span_trim_left(head->bytes), PREAMBLE_SIZE);
    bool fits = span_starts(start, "<") && span_contains(start, "<svg") &&
                (span_contains(start, "onload=\"init(evt)\"") || span_contains(start, "xmlns:fg="));
    return fits ? BID_CERTAIN : BID_NONE;
}

const struct reader flame_svg_reader = {
    .name = "flame-svg",
    .summary = "The SVGs of flamegraph.pl, inferno and py-spy, without their narrowest frames",
    .bid = bid_flame_svg,
    .read = read_flame_svg,
};
