/* Making, freeing and reading a tree's nodes. */
#include "tree/tree.h"

#include <math.h>

rk_tree *tree_new(const char *unit)
{
    rk_tree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return NULL;
    tree->unit = tree->axis.unit = intern_add(&tree->names, span_of(unit));
    tree->lane_count = 1;
    tree->baseline_factor = 1;
    if (vec_extend(&tree->nodes, 1) && !tree->names.failed)
        return tree;
    rk_tree_free(tree);
    return NULL;
}

void rk_tree_free(rk_tree *tree)
{
    if (!tree)
        return;
    vec_free(&tree->nodes);
    vec_free(&tree->facts);
    vec_free(&tree->placed);
    vec_free(&tree->source.inputs);
    vec_free(&tree->source.selections);
    vec_free(&tree->lanes);
    vec_free(&tree->split_calls);
    intern_free(&tree->names);
    index_free(&tree->merged_children);
    free(tree);
}

bool tree_add(rk_tree *tree, struct node node, struct span name, rk_node *index)
{
    node.name = intern_add(&tree->names, name);
    *index = (rk_node)tree->nodes.count;
    return (node.name || !name.size) && *index < UINT32_MAX && vec_push(&tree->nodes, node);
}

void tree_note_change(const rk_tree *tree, double *largest, int64_t weight, int64_t baseline)
{
    *largest = fmax(*largest, fabs((double)weight - (double)baseline * tree->baseline_factor));
}

size_t rk_tree_size(const rk_tree *tree)
{
    return tree->nodes.count;
}

rk_node rk_node_parent(const rk_tree *tree, rk_node node)
{
    return node < tree->nodes.count ? tree->nodes.at[node].parent : RK_ROOT;
}

const char *rk_node_name(const rk_tree *tree, rk_node node)
{
    return node < tree->nodes.count ? tree_name(tree, node).at : NULL;
}

static double offset_of(const rk_tree *tree, rk_node node)
{
    const struct node *nodes = tree->nodes.at;
    if (nodes[node].offset != OFFSET_FLOWS)
        return nodes[node].offset;
    rk_node parent = nodes[node].parent;
    int64_t offset = nodes[parent].own;
    for (rk_node sibling = parent + 1; sibling < node; sibling++)
        if (nodes[sibling].parent == parent)
            offset += nodes[sibling].total;
    return (double)offset;
}

static double digits_of(const rk_tree *tree, rk_node index, rk_measure measure)
{
    const struct node *node = &tree->nodes.at[index];
    double both_sides = (double)node->total + (double)node->baseline;
    switch (measure) {
    case RK_MEASURE_TOTAL:
        return (double)node->total;
    case RK_MEASURE_OWN:
        return (double)node->own;
    case RK_MEASURE_GUESSED:
        return node->baseline ? node->guessed * (double)node->total / both_sides : node->guessed;
    case RK_MEASURE_BASELINE:
        return (double)node->baseline;
    case RK_MEASURE_OFFSET:
        return offset_of(tree, index);
    case RK_MEASURE_WIDTH:
        return node->width;
    }
    return NAN;
}

double rk_node_measure(const rk_tree *tree, rk_node node, rk_measure measure)
{
    if (node >= tree->nodes.count)
        return NAN;
    bool is_on_axis = measure == RK_MEASURE_OFFSET || measure == RK_MEASURE_WIDTH;
    return digits_of(tree, node, measure) / pow(10, is_on_axis ? tree->axis.scale : tree->scale);
}
