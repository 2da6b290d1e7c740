#include "tree/tree.h"

#include "util/options.h"

#include <math.h>

static const rk_tree_options DEFAULTS = {.version = RK_TREE_OPTIONS_VERSION};
static const struct options_type OPTIONS = {
    &DEFAULTS, sizeof DEFAULTS, {END_OF(rk_tree_options, right_to_left)}};

rk_status rk_tree_options_init(rk_tree_options *options, unsigned version)
{
    return options_init(&OPTIONS, options, version);
}

rk_tree *tree_new(const char *unit)
{
    rk_tree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return NULL;
    tree->unit = intern_add(&tree->names, span_of(unit));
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

static void describe(rk_tree *tree, const rk_profile *profile, const rk_tree_options *options)
{
    tree->scale = profile_weight_column(profile)->scale;
    tree->sort = options->sort;
    tree->is_chart = profile->is_chart;
    tree->is_differential = rk_profile_is_differential(profile);
    tree->comparison = options->comparison;
    /* Negative weights are changes already, and have no total to take shares of. */
    if (profile->baseline == NO_COLUMN && tree->comparison == RK_COMPARE_SHARES)
        tree->comparison = RK_COMPARE_WEIGHTS;
    if (tree->comparison != RK_COMPARE_SHARES)
        return;
    int64_t before = column_total(&profile->columns.at[profile->baseline]);
    int64_t after = column_total(profile_weight_column(profile));
    if (before && after)
        tree->baseline_factor = (double)after / (double)before;
}

rk_status rk_tree_build(rk_tree **tree, const rk_profile *profile, const rk_tree_options *options,
                        rk_error *error)
{
    rk_tree_options copy;
    *tree = NULL;
    TRY(options_copy(&OPTIONS, &copy, options, error));
    options = &copy;
    TRY(check_enum((int)copy.sort, RK_SORT_LINES, "rk_sort", error));
    TRY(check_enum((int)copy.comparison, RK_COMPARE_CLASSIC, "rk_comparison", error));
    rk_tree *made = tree_new(rk_profile_unit(profile));
    if (!made)
        return fail_memory(error);
    describe(made, profile, options);
    if (profile->is_chart ? build_chart(made, profile, options->right_to_left)
                          : build_graph(made, profile, options->min_share)) {
        *tree = made;
        return RK_OK;
    }
    rk_tree_free(made);
    return fail_memory(error);
}

size_t rk_tree_size(const rk_tree *tree)
{
    return tree->nodes.count;
}

rk_node rk_node_parent(const rk_tree *tree, rk_node node)
{
    return tree->nodes.at[node].parent;
}

const char *rk_node_name(const rk_tree *tree, rk_node node)
{
    return tree_name(tree, node).at;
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
    return 0;
}

double rk_node_measure(const rk_tree *tree, rk_node node, rk_measure measure)
{
    return digits_of(tree, node, measure) / pow(10, tree->scale);
}
