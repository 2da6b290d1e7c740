#ifndef TREE_TREE_H
#define TREE_TREE_H

#include "model/profile.h"
#include "model/tree.h"

/* A tree of one empty root, or NULL when memory runs out. */
rk_tree *tree_new(const char *unit);

/* Adds a node of that name, and gives its index. False when memory runs out. */
bool tree_add(rk_tree *tree, struct node node, struct span name, rk_node *index);

/* Counts a node towards the tree's largest changes. */
void tree_note_change(const rk_tree *tree, double *largest, int64_t weight, int64_t baseline);

/* These fill a new tree. They return false when memory runs out. */
bool build_graph(rk_tree *tree, const rk_profile *profile, double min_share);
bool build_chart(rk_tree *tree, const rk_profile *profile, bool right_to_left);

#endif
