/* Call trees as JSON gives them: nodes that name their parents, in any order. A node is known by
 * its position, and may also have an id by which the file refers to it. */
#ifndef COLLAPSE_COMMON_NODE_TABLE_H
#define COLLAPSE_COMMON_NODE_TABLE_H

#include "collapse/common/json.h"

#define NO_PARENT UINT32_MAX
#define UNKNOWN_NODE (UINT32_MAX - 1)

struct table_node {
    uint32_t parent;      /* UNKNOWN_NODE makes this node and all below it unusable. */
    location_id location; /* 0 if it adds no frame. */

    bool has_stack; /* The rest is what node_table_stack() last found. */
    stack_id context;
    stack_id stack;
    uint32_t depth;
};

/* Zeroed but for `reading`, it is empty. Running out of memory is a fault in the profile. */
struct node_table {
    struct reading *reading;
    VEC(struct table_node) nodes;
    struct intern ids;
    id_vec node_of_id;
    id_vec path;
};

void node_table_free(struct node_table *table);

/* Adds the next node. Its id may be empty. */
void node_table_add(struct node_table *table, struct span id, uint32_t parent,
                    location_id location);

/* The node with that id, or UNKNOWN_NODE. */
uint32_t node_table_find(const struct node_table *table, struct span id);

/* The stack of `context` and then the node's frames. False if its parents lead to no root. */
bool node_table_stack(struct node_table *table, uint32_t node, stack_id context, stack_id *stack);

typedef void tree_member_fn(struct json *json, uint32_t node, void *context);

/* Reads objects nested through "children". Each adds its parent to `parents`, in the order in which
 * they open, and `read` is called with the cursor on each of its other members. */
void read_nested_nodes(struct json *json, id_vec *parents, tree_member_fn *read, void *context);

#endif
