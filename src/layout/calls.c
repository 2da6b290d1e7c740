/* Shows which of a chart's boxes are one call. Neighbouring calls of a function would fuse into one
 * bar, so every second one is darker. The parts of one call share a mark instead. */
#include "layout/layout.h"

/* The latest box of a row. */
struct latest {
    rk_node node;
    bool is_second;
};

static struct box *box_of(const struct layout *layout, rk_node node)
{
    return &layout->picture->boxes.at[layout->spots[node].box - 1];
}

static bool are_neighbours(const struct layout *layout, rk_node earlier, rk_node later)
{
    const struct node *first = &layout->tree->nodes.at[earlier];
    const struct node *second = &layout->tree->nodes.at[later];
    bool is_one_call = first->split_call && first->split_call == second->split_call;
    double gap = layout->tree->axis.is_sampled ? SAMPLED_NEIGHBOUR_GAP : NEIGHBOUR_GAP;
    return first->name == second->name && !is_one_call &&
           pixels_between(layout, earlier, later) < gap;
}

struct color second_shade(struct color color)
{
    return (struct color){(uint8_t)lrint(color.red * SECOND_SHADE),
                          (uint8_t)lrint(color.green * SECOND_SHADE),
                          (uint8_t)lrint(color.blue * SECOND_SHADE)};
}

static void darken(struct box *box)
{
    box->fill = second_shade(box->fill);
    box->has_light_label = color_is_dark(box->fill);
}

static void divide(struct layout *layout, struct rectangle first, struct rectangle second)
{
    if (first.width >= DIVIDED_WIDTH && second.width >= DIVIDED_WIDTH && first.height > 0)
        add_mark(layout,
                 (struct rectangle){fmax(first.x, second.x) - 0.5, first.y, 1, first.height}, INK);
}

static void mark_part(struct layout *layout, rk_node node)
{
    uint32_t call = layout->tree->nodes.at[node].split_call;
    struct rectangle bar = box_of(layout, node)->place;
    if (!call || layout->tree->split_calls.at[call - 1].parts < 2 || bar.height < PART_BAR)
        return;
    bar.y += bar.height - PART_BAR;
    bar.height = PART_BAR;
    add_mark(layout, bar, INK);
    layout->has.parts = true;
}

void tell_calls_apart(struct layout *layout)
{
    struct latest *rows = array_new(layout->row_count, sizeof *rows);
    layout->failed |= !rows;
    for (rk_node node = 1; rows && node < layout->tree->nodes.count; node++) {
        if (!layout->spots[node].box)
            continue;
        struct latest *latest = &rows[row_of(layout, node)];
        bool is_neighbour = latest->node && are_neighbours(layout, latest->node, node);
        if (is_neighbour)
            divide(layout, box_of(layout, latest->node)->place, box_of(layout, node)->place);
        *latest = (struct latest){node, is_neighbour && !latest->is_second};
        if (latest->is_second)
            darken(box_of(layout, node));
        layout->has.neighbours |= is_neighbour && !layout->rows[row_of(layout, node)].is_flat;
        mark_part(layout, node);
    }
    free(rows);
}
