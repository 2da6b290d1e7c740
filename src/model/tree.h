/* The tree that build makes and layout reads. */
#ifndef MODEL_TREE_H
#define MODEL_TREE_H

#include "model/comparison.h"
#include "model/join.h"

#include <rekindle/tree.h>

/* The offset of a child that was merged in by hand: it follows its earlier siblings. */
#define OFFSET_FLOWS (-1.0)

/* Weights are in units of 10^-scale. The offset and width are in units of the tree's axis. */
struct node {
    rk_node parent;
    string_id name;
    uint32_t lane;
    rk_node last_child;  /* It is kept only in a tree that is built by hand. */
    uint32_t split_call; /* If the node is one part of a call, this is 1 + that call's index. */
    uint32_t part;       /* The parts of such a call are numbered from 1. */
    double offset;
    double width;
    int64_t total;
    int64_t own;
    int64_t baseline;
    int64_t own_baseline;
    double guessed; /* This much of the total and the baseline together is here by a guess. */
    double weak;    /* This much of them is here by a guess of low confidence. */
};

/* How much of a node's guessed weight each kind of evidence placed. */
struct placed_weights {
    double by[EVIDENCE_KINDS];
};

/* A call that overlaps another without nesting in it, and so changes its depth on the way. */
struct split_call {
    double start;
    double end;
    uint32_t parts;
};

/* One thread of a chart, measured along the axis. */
struct tree_lane {
    string_id name;
    double start;
    double end;
    double busy; /* This is its span without the gaps. */
};

/* What a chart's x measures: the time if the profile has one, and otherwise the weight. */
struct axis {
    bool has_times;
    bool is_sampled; /* A gap between two frames does not then say that the first call ended. */
    bool is_mirrored;
    string_id unit;
    int scale;
    double origin; /* The root starts this long after the recording does. */
};

/* What the readers know of the functions that have one name. */
struct name_facts {
    string_id module;
    string_id file;
    enum function_kind kind;
    bool has_other_files; /* The file is the first by name of several. */
    bool is_set;
};

/* Where the tree's weights came from, for a picture to say. */
struct tree_source {
    id_vec inputs;
    id_vec selections;
    string_id sample_type;
    int64_t nanoseconds; /* It is 0 if the recording's length is not known. */
};

/* Every string_id here is an id in `names`. */
struct rk_tree {
    VEC(struct node) nodes;
    struct intern names;
    VEC(struct name_facts) facts;      /* It is indexed by name, and may end early. */
    VEC(struct placed_weights) placed; /* It is indexed by node, and may end early. */
    struct tree_source source;
    uint64_t fingerprint; /* It is that of the profile that the tree was built from. */
    string_id unit;
    int scale;
    rk_sort sort;
    bool is_pruned; /* Nodes were left out because they are narrow. */

    bool is_by_hand;
    struct index merged_children;

    bool is_chart;
    struct axis axis;
    uint32_t lane_count;
    VEC(struct tree_lane) lanes; /* It is empty unless the tree is a profile's chart. */
    VEC(struct split_call) split_calls;

    bool is_differential;
    rk_comparison comparison;
    double baseline_factor; /* It makes the baseline comparable with the weights. */
    struct verdict verdict;
    /* These are taken over all nodes but the root, those left out included. */
    double largest_own_change;
    double largest_total_change;
};

static inline struct span tree_string(const rk_tree *tree, string_id id)
{
    return intern_key(&tree->names, id);
}

static inline struct span tree_name(const rk_tree *tree, rk_node node)
{
    return tree_string(tree, tree->nodes.at[node].name);
}

static inline struct name_facts tree_facts(const rk_tree *tree, string_id name)
{
    return name < tree->facts.count ? tree->facts.at[name] : (struct name_facts){0};
}

#endif
