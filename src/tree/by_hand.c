/* These functions let a program build a tree by hand, with no profile. */
#include "tree/tree.h"

rk_status rk_tree_new(rk_tree **tree, const char *unit, rk_error *error)
{
    *tree = tree_new(unit ? unit : "samples");
    if (!*tree)
        return fail_memory(error);
    (*tree)->is_by_hand = true;
    return RK_OK;
}

static rk_status check_parent(const rk_tree *tree, rk_node parent, const char *name, int64_t weight,
                              bool merges, rk_error *error)
{
    if (!tree->is_by_hand || parent >= tree->nodes.count)
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "'%s': its parent is not a node of a tree from rk_tree_new()", name);
    const struct node *node = &tree->nodes.at[parent];
    if (node->last_child && merges != (tree->nodes.at[node->last_child].offset == OFFSET_FLOWS))
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "'%s': a parent's children are all merged or all appended", name);
    int64_t room = parent == RK_ROOT ? INT64_MAX - node->total : node->own;
    if (weight < 0 || weight > room)
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "'%s': its weight is %jd, and its parent has room for %jd", name,
                         (intmax_t)weight, (intmax_t)room);
    return RK_OK;
}

static void give_weight(rk_tree *tree, rk_node child, int64_t weight)
{
    struct node *node = &tree->nodes.at[child];
    struct node *parent = &tree->nodes.at[node->parent];
    node->total += weight;
    node->own += weight;
    node->width = (double)node->total;
    parent->last_child = MAX(parent->last_child, child);
    if (node->parent != RK_ROOT) {
        parent->own -= weight;
        return;
    }
    parent->total += weight;
    parent->width =
        node->offset == OFFSET_FLOWS ? (double)parent->total : node->offset + node->width;
}

static rk_node find_merged(const rk_tree *tree, rk_node parent, struct span name, uint32_t hash)
{
    struct probe probe = index_probe(&tree->merged_children, hash);
    rk_node found = probe_next(&probe);
    while (found &&
           (tree->nodes.at[found].parent != parent || !span_equal(tree_name(tree, found), name)))
        found = probe_next(&probe);
    return found;
}

rk_status rk_tree_merge(rk_node *child, rk_tree *tree, rk_node parent, const char *name,
                        int64_t weight, rk_error *error)
{
    TRY(check_parent(tree, parent, name, weight, true, error));
    uint32_t hash = hash_pair(parent, hash_bytes(name, strlen(name)));
    rk_node node = find_merged(tree, parent, span_of(name), hash);
    if (!node) {
        struct node made = {.parent = parent, .offset = OFFSET_FLOWS};
        if (!tree_add(tree, made, span_of(name), &node))
            return fail_memory(error);
        if (!index_add(&tree->merged_children, hash, node)) {
            tree->nodes.count--;
            return fail_memory(error);
        }
    }
    give_weight(tree, node, weight);
    if (child)
        *child = node;
    return RK_OK;
}

rk_status rk_tree_append(rk_node *child, rk_tree *tree, rk_node parent, const char *name,
                         int64_t offset, int64_t weight, rk_error *error)
{
    TRY(check_parent(tree, parent, name, weight, false, error));
    const struct node *caller = &tree->nodes.at[parent];
    const struct node *sibling = &tree->nodes.at[caller->last_child];
    if ((double)offset < (caller->last_child ? sibling->offset + sibling->width : 0))
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "'%s': it begins before its parent does, or its last sibling ends", name);
    if (offset > (parent == RK_ROOT ? INT64_MAX : caller->total) - weight)
        return fail_with(error, RK_ERROR_ARGUMENT, "'%s': it ends after its parent", name);

    rk_node node = 0;
    if (!tree_add(tree, (struct node){.parent = parent, .offset = (double)offset}, span_of(name),
                  &node))
        return fail_memory(error);
    give_weight(tree, node, weight);
    tree->is_chart = true;
    if (child)
        *child = node;
    return RK_OK;
}
