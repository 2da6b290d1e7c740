/* The tree that build makes and layout reads. */
#ifndef MODEL_TREE_H
#define MODEL_TREE_H

#include "model/symbols.h"

#include <rekindle/tree.h>

/* The offset of a child that was merged in by hand: it follows its earlier siblings. */
#define OFFSET_FLOWS (-1.0)

/* All numbers are in units of 10^-scale. */
struct node {
    rk_node parent;
    string_id name;
    uint32_t lane;
    rk_node last_child; /* Kept only in a tree that is built by hand. */
    double offset;
    double width;
    int64_t total;
    int64_t own;
    int64_t baseline;
    int64_t own_baseline;
    double guessed; /* Of the total and the baseline together, */
    double weak;    /* and the part of that which is doubtful. */
};

struct rk_tree {
    VEC(struct node) nodes;
    struct intern names;
    string_id unit;
    int scale;
    rk_sort sort;
    bool is_chart;
    bool is_by_hand;
    uint64_t fingerprint; /* That of the profile that it was built from. */
    uint32_t lane_count;
    struct index merged_children;

    bool is_differential;
    rk_comparison comparison;
    double baseline_factor; /* Makes the baseline comparable with the weights. */
    /* Over all nodes but the root, those left out included. */
    double largest_own_change;
    double largest_total_change;
};

static inline struct span tree_name(const rk_tree *tree, rk_node node)
{
    return intern_key(&tree->names, tree->nodes.at[node].name);
}

#endif
