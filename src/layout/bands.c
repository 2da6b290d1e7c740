/* Finds long runs of direct or mutual recursion, each of which is drawn as one band.
 *
 * A run follows the widest callees. Whatever else its frames call lies side by side within the
 * width of its first frame, and so fits into the one row beyond the band. */
#include "layout/layout.h"

struct run {
    size_t frames;
    size_t cycle;
};

/* The longest run of whole cycles at the start of a chain of calls. It may have no frames. */
static struct run longest_run(const struct node *nodes, const rk_node *chain, size_t count)
{
    struct run longest = {0};
    for (size_t cycle = 1; cycle <= LONGEST_CYCLE && cycle < count; cycle++) {
        size_t frames = cycle;
        while (frames < count && nodes[chain[frames]].name == nodes[chain[frames - cycle]].name)
            frames++;
        frames -= frames % cycle;
        if (frames > longest.frames && frames >= SHORTEST_BAND && frames >= FEWEST_CYCLES * cycle)
            longest = (struct run){frames, cycle};
    }
    return longest;
}

static void find_in_chain(struct layout *layout, const id_vec *chain)
{
    for (size_t at = 0; at < chain->count;) {
        struct run run = longest_run(layout->tree->nodes.at, chain->at + at, chain->count - at);
        layout->spots[chain->at[at]].band_frames = (uint32_t)run.frames;
        layout->spots[chain->at[at]].band_cycle = (uint8_t)run.cycle;
        layout->has.bands += run.frames > 0;
        for (size_t i = 1; i < run.frames; i++)
            layout->spots[chain->at[at + i]].is_in_band = true;
        at += MAX(run.frames, 1);
    }
}

void find_bands(struct layout *layout)
{
    const rk_tree *tree = layout->tree;
    const struct spot *spots = layout->spots;
    id_vec chain = {0};
    for (rk_node first = 1; first < tree->nodes.count; first++) {
        rk_node parent = tree->nodes.at[first].parent;
        if (!spots[first].box || (parent != RK_ROOT && spots[parent].widest_child == first))
            continue;
        chain.count = 0;
        for (rk_node node = first; node; node = spots[node].widest_child)
            layout->failed |= !vec_push(&chain, node);
        find_in_chain(layout, &chain);
    }
    vec_free(&chain);
}
