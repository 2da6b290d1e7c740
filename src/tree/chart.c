/* A chart: one node for each call. Only a step's `continues` says which calls go on. */
#include "tree/tree.h"

#include <math.h>

struct chart {
    rk_tree *tree;
    const rk_profile *profile;
    id_vec frames;
    id_vec open_calls; /* Of the current lane, outermost first. */
    double now;        /* Where its last step ended. */
};

/* Until the end, a node's offset is from the start of the chart. */
static void close_calls(struct chart *chart, size_t kept)
{
    while (chart->open_calls.count > kept) {
        struct node *node = &chart->tree->nodes.at[vec_last(&chart->open_calls)];
        node->width = chart->now - node->offset;
        chart->open_calls.count--;
    }
}

static bool open_calls(struct chart *chart, uint32_t lane)
{
    id_vec *calls = &chart->open_calls;
    while (calls->count < chart->frames.count) {
        struct node node = {.lane = lane, .offset = chart->now};
        node.parent = calls->count ? vec_last(calls) : RK_ROOT;
        struct span name = profile_frame_name(chart->profile, chart->frames.at[calls->count]);
        rk_node index = 0;
        if (!tree_add(chart->tree, node, name, &index) || !vec_push(calls, index))
            return false;
    }
    return true;
}

static void add_guesses(struct chart *chart, join_id join, double weight)
{
    bool is_weak = profile_join(chart->profile, join).confidence < WEAK_CONFIDENCE;
    for (size_t i = 0; join && i < chart->frames.count; i++) {
        struct node *node = &chart->tree->nodes.at[chart->open_calls.at[i]];
        if (frame_is_guessed(chart->frames.at[i])) {
            node->guessed += weight;
            node->weak += is_weak ? weight : 0;
        }
    }
}

static bool add_step(struct chart *chart, size_t index)
{
    const rk_profile *profile = chart->profile;
    const struct column *column = profile_weight_column(profile);
    const struct step *step = &profile->steps.at[index];
    const struct sample *sample = &profile->samples.at[step->sample];
    if (!stacks_frames(&profile->stacks, sample->stack, &chart->frames))
        return false;
    close_calls(chart, MIN(step->continues, chart->frames.count));
    double ticks = timeline_ticks_per_digit(profile, profile->weight);
    if (profile_has_step_times(profile) && ticks > 0)
        chart->now = fmax(chart->now, (double)profile->timeline.times.at[index].start / ticks);
    if (!open_calls(chart, step->lane))
        return false;

    int64_t weight = MAX(value_at(&column->step_values, index), 0);
    int64_t baseline = profile->baseline == NO_COLUMN
                           ? 0
                           : value_at(&profile->columns.at[profile->baseline].step_values, index);
    struct node *leaf = &chart->tree->nodes.at[vec_last(&chart->open_calls)];
    leaf->own += weight;
    leaf->own_baseline += baseline;
    add_guesses(chart, sample->join, (double)weight + (double)baseline);
    chart->now += (double)weight;
    return true;
}

static void end_lane(struct chart *chart)
{
    struct node *root = &chart->tree->nodes.at[RK_ROOT];
    close_calls(chart, 0);
    root->width = fmax(root->width, chart->now);
    chart->now = 0;
}

static void sum_up(rk_tree *tree)
{
    for (size_t index = tree->nodes.count - 1; index > 0; index--) {
        struct node *node = &tree->nodes.at[index];
        struct node *parent = &tree->nodes.at[node->parent];
        node->total += node->own;
        node->baseline += node->own_baseline;
        node->offset -= parent->offset;
        parent->total += node->total;
        parent->baseline += node->baseline;
        tree_note_change(tree, &tree->largest_own_change, node->own, node->own_baseline);
        tree_note_change(tree, &tree->largest_total_change, node->total, node->baseline);
    }
}

static void mirror(rk_tree *tree)
{
    for (size_t index = 1; index < tree->nodes.count; index++) {
        struct node *node = &tree->nodes.at[index];
        node->offset = tree->nodes.at[node->parent].width - node->offset - node->width;
    }
}

bool build_chart(rk_tree *tree, const rk_profile *profile, bool right_to_left)
{
    struct chart chart = {.tree = tree, .profile = profile};
    uint32_t *order = profile_steps_by_lane(profile);
    bool has_memory = order;
    for (size_t i = 0; has_memory && i < profile->steps.count; i++) {
        if (i && profile->steps.at[order[i]].lane != profile->steps.at[order[i - 1]].lane)
            end_lane(&chart);
        has_memory = add_step(&chart, order[i]);
    }
    end_lane(&chart);
    sum_up(tree);
    if (right_to_left)
        mirror(tree);
    tree->lane_count = MAX(profile->lane_count, 1);
    free(order);
    vec_free(&chart.frames);
    vec_free(&chart.open_calls);
    return has_memory;
}
