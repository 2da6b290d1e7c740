/* Which nodes are drawn, and where. */
#include "layout/layout.h"

#include <math.h>

/* Deep recursion makes thin towers many screens high. So past this depth, a row in which no frame
 * is wide enough to be read is drawn flat. */
enum { FLAT_BEYOND_DEPTH = 24, READABLE_WIDTH = 50, FLAT_HEIGHT = 3 };

static uint32_t row_of(const struct layout *layout, rk_node node)
{
    return layout->spots[node].depth + layout->lane_rows[layout->tree->nodes.at[node].lane];
}

static void find_starts(struct layout *layout)
{
    const rk_tree *tree = layout->tree;
    double *flowed = tree->is_by_hand ? array_new(tree->nodes.count, sizeof *flowed) : NULL;
    layout->failed |= tree->is_by_hand && !flowed;
    for (rk_node index = 1; index < tree->nodes.count; index++) {
        const struct node *node = &tree->nodes.at[index];
        double offset = node->offset;
        if (flowed && offset == OFFSET_FLOWS) {
            offset = (double)tree->nodes.at[node->parent].own + flowed[node->parent];
            flowed[node->parent] += node->width;
        }
        layout->spots[index].start = layout->spots[node->parent].start + offset;
        layout->spots[index].depth = layout->spots[node->parent].depth + 1;
    }
    free(flowed);
}

/* Lanes lie one beyond the other, each as deep as what is drawn of it. */
static void choose_drawn(struct layout *layout)
{
    const rk_tree *tree = layout->tree;
    double least = fmax(layout->options.min_width / layout->pixels_per_unit,
                        layout->options.min_share * layout->full_width);
    uint32_t boxes = 0;
    for (rk_node index = 0; index < tree->nodes.count; index++) {
        const struct node *node = &tree->nodes.at[index];
        if (index != RK_ROOT &&
            (node->width <= 0 || node->width < least || !layout->spots[node->parent].box))
            continue;
        layout->spots[index].box = ++boxes;
        uint32_t *depth = &layout->lane_rows[node->lane + 1];
        *depth = MAX(*depth, layout->spots[index].depth);
        layout->has_guesses |= node->guessed > 0;
        layout->has_weak_guesses |= node->weak > 0;
    }
    for (uint32_t lane = 0; lane < tree->lane_count; lane++)
        layout->lane_rows[lane + 1] += layout->lane_rows[lane];
    layout->rows = layout->lane_rows[tree->lane_count] + 1;
}

static bool stack_rows(struct layout *layout)
{
    double *edges = layout->row_edges = array_new((size_t)layout->rows + 1, sizeof *edges);
    for (rk_node node = 0; edges && node < layout->tree->nodes.count; node++) {
        if (!layout->spots[node].box)
            continue;
        bool is_flat =
            layout->flattens_rows && layout->spots[node].depth > FLAT_BEYOND_DEPTH &&
            layout->tree->nodes.at[node].width * layout->pixels_per_unit < READABLE_WIDTH;
        double *height = &edges[row_of(layout, node) + 1];
        *height = fmax(*height, is_flat ? FLAT_HEIGHT : layout->options.frame_height);
    }
    for (uint32_t row = 0; edges && row < layout->rows; row++)
        edges[row + 1] += edges[row];
    return edges;
}

bool place_nodes(struct layout *layout)
{
    const rk_layout_options *options = &layout->options;
    const struct node *root = &layout->tree->nodes.at[RK_ROOT];
    double asked = options->total * pow(10, layout->tree->scale);
    layout->full_width = fmax(root->width, asked);
    layout->whole = fmax((double)root->total, asked);
    layout->pixels_per_unit = (options->width - 2 * MARGIN) / layout->full_width;
    find_starts(layout);
    choose_drawn(layout);
    if (layout->failed || !stack_rows(layout))
        return false;

    layout->bottom = layout->top + layout->row_edges[layout->rows];
    return true;
}

static double to_tenths(double pixels)
{
    return (double)llrintl((long double)pixels * 10) / 10;
}

double width_of(const struct layout *layout, rk_node node)
{
    return node == RK_ROOT ? layout->full_width : layout->tree->nodes.at[node].width;
}

struct rectangle place_of(const struct layout *layout, rk_node node)
{
    double start = layout->spots[node].start;
    double width = width_of(layout, node);
    double left = to_tenths(MARGIN + start * layout->pixels_per_unit);
    double right = to_tenths(MARGIN + (start + width) * layout->pixels_per_unit);
    const double *edges = &layout->row_edges[row_of(layout, node)];
    double height = edges[1] - edges[0];
    double gap = height < layout->options.frame_height ? 0 : ROW_GAP;
    double y = layout->options.icicle ? layout->top + edges[0] : layout->bottom - edges[1] + gap;
    return (struct rectangle){left, y, right - left, height - gap};
}

static void end_run(struct layout *layout, struct rectangle run)
{
    if (run.width >= SILHOUETTE_GRAIN)
        add_patch(layout, LAYER_SILHOUETTE,
                  (struct patch){run, PAINT_SOLID, layout->theme.silhouette});
}

/* Within a row, built trees have their nodes in order, so neighbours arrive together. */
void add_silhouette(struct layout *layout)
{
    const rk_tree *tree = layout->tree;
    struct rectangle *runs = array_new(layout->rows, sizeof *runs);
    layout->failed |= !runs;
    for (rk_node node = 1; runs && node < tree->nodes.count; node++) {
        if (layout->spots[node].box || tree->nodes.at[node].width <= 0 ||
            row_of(layout, node) > layout->lane_rows[tree->nodes.at[node].lane + 1])
            continue;
        struct rectangle place = place_of(layout, node);
        struct rectangle *run = &runs[row_of(layout, node)];
        double left = fmin(place.x, run->x);
        double width = fmax(place.x + place.width, run->x + run->width) - left;
        if (run->height > 0 && width < run->width + place.width + SILHOUETTE_GRAIN) {
            run->x = left;
            run->width = width;
        } else {
            end_run(layout, *run);
            *run = place;
        }
    }
    for (uint32_t row = 0; runs && row < layout->rows; row++)
        end_run(layout, runs[row]);
    free(runs);
}
