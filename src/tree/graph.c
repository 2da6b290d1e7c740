/* A graph has one node for each path that is wide enough, with siblings sorted and packed after
 * their parent's own weight. Nodes are made level by level, so their order depends on no id. */
#include "tree/sums.h"

struct sibling {
    struct span name;
    double width;
    stack_id path;
    int after_name; /* This byte follows the name in a line of folded text, or it is -1. */
};

struct graph {
    rk_tree *tree;
    struct paths paths;
    struct sums sums;
    struct groups children; /* Only of the paths that are kept. */
    double min_width;
    id_vec path_of_node;
    VEC(struct sibling) siblings;
};

static int by_name(const void *first, const void *second)
{
    const struct sibling *a = first;
    const struct sibling *b = second;
    return span_compare_followed(a->name, a->after_name, b->name, b->after_name);
}

static int by_weight(const void *first, const void *second)
{
    const struct sibling *a = first;
    const struct sibling *b = second;
    return a->width != b->width ? COMPARE(b->width, a->width) : by_name(a, b);
}

static double width_of(const rk_tree *tree, int64_t weight, int64_t baseline)
{
    if (tree->comparison == RK_COMPARE_CLASSIC)
        return (double)weight;
    return (double)weight + (double)baseline * tree->baseline_factor;
}

static int64_t sum_at(const int64_t *sums, stack_id path)
{
    return sums ? sums[path] : 0;
}

static int64_t own_part(const struct graph *graph, const int64_t *sums, stack_id path)
{
    int64_t own = sum_at(sums, path);
    const struct groups *children = &graph->children;
    for (uint32_t i = children->starts[path]; sums && i < children->starts[path + 1]; i++)
        own -= sums[children->ids[i]];
    return own;
}

static struct node node_of(const struct graph *graph, stack_id path)
{
    const struct sums *sums = &graph->sums;
    return (struct node){
        .width = width_of(graph->tree, sums->totals[path], sum_at(sums->baselines, path)),
        .total = sums->totals[path],
        .own = own_part(graph, sums->totals, path),
        .baseline = sum_at(sums->baselines, path),
        .own_baseline = own_part(graph, sums->baselines, path),
    };
}

static bool add_guesses(struct graph *graph, rk_node node, stack_id path)
{
    struct guesses guesses = {0};
    for (int sum = 0; sum < GUESS_SUMS; sum++)
        if (graph->sums.guesses[sum])
            guesses.sums[sum] = graph->sums.guesses[sum][path];
    return tree_add_guesses(graph->tree, node, &guesses);
}

static bool is_kept(const struct graph *graph, double width)
{
    return width > 0 && width >= graph->min_width;
}

static double width_at(const struct graph *graph, stack_id path)
{
    return width_of(graph->tree, graph->sums.totals[path], sum_at(graph->sums.baselines, path));
}

/* In a large profile nearly all paths are too narrow to keep, so this is much less work than
 * grouping the children of every path. */
static bool group_children_of_kept(struct graph *graph)
{
    struct child {
        stack_id parent;
        stack_id path;
    };
    VEC(struct child) children = {0};
    bool *keeps = array_new(paths_count(&graph->paths), sizeof *keeps);
    if (!keeps)
        return false;
    keeps[EMPTY_STACK] = true;
    stack_id last_kept = EMPTY_STACK;
    bool has_memory = true;
    for (stack_id path = 1; has_memory && path < paths_count(&graph->paths); path++) {
        stack_id parent = stacks_parent(graph->paths.table, path);
        if (!keeps[parent])
            continue;
        keeps[path] = is_kept(graph, width_at(graph, path));
        last_kept = keeps[path] ? path : last_kept;
        has_memory = vec_push(&children, (struct child){parent, path});
    }
    has_memory =
        has_memory && groups_init(&graph->children,
                                  KEYS_OF(&children, struct child, parent, (size_t)last_kept + 1));
    for (size_t i = 0; has_memory && i < children.count; i++)
        graph->children.ids[i] = children.at[graph->children.ids[i]].path;
    vec_free(&children);
    free(keeps);
    return has_memory;
}

static bool add_root(struct graph *graph, double min_share)
{
    graph->min_width = width_at(graph, EMPTY_STACK) * min_share;
    if (!group_children_of_kept(graph))
        return false;
    graph->tree->nodes.at[RK_ROOT] = node_of(graph, EMPTY_STACK);
    return vec_push(&graph->path_of_node, EMPTY_STACK);
}

/* Leaves the siblings empty if none of them is kept, since then their order does not matter. */
static bool gather_siblings(struct graph *graph, stack_id parent)
{
    const struct groups *children = &graph->children;
    bool keeps_any = false;
    graph->siblings.count = 0;
    for (uint32_t i = children->starts[parent]; i < children->starts[parent + 1]; i++) {
        stack_id path = children->ids[i];
        double width = width_at(graph, path);
        keeps_any |= is_kept(graph, width);
        graph->tree->is_pruned |= width > 0 && !is_kept(graph, width);
        if (!vec_push(&graph->siblings, (struct sibling){.width = width, .path = path}))
            return false;
    }
    if (!keeps_any)
        graph->siblings.count = 0;
    return true;
}

static void sort_siblings(struct graph *graph)
{
    for (size_t i = 0; i < graph->siblings.count; i++) {
        struct sibling *sibling = &graph->siblings.at[i];
        sibling->name = paths_name(&graph->paths, sibling->path);
        sibling->after_name = -1;
        if (graph->tree->sort == RK_SORT_LINES && graph->siblings.count > 1)
            sibling->after_name = graph->sums.has_own[sibling->path] ? ' ' : ';';
    }
    vec_sort(&graph->siblings, graph->tree->sort == RK_SORT_WEIGHT ? by_weight : by_name);
}

static bool add_children(struct graph *graph, rk_node parent)
{
    rk_tree *tree = graph->tree;
    if (!gather_siblings(graph, graph->path_of_node.at[parent]))
        return false;
    sort_siblings(graph);
    double offset = width_of(tree, tree->nodes.at[parent].own, tree->nodes.at[parent].own_baseline);
    for (size_t i = 0; i < graph->siblings.count; i++) {
        const struct sibling *sibling = &graph->siblings.at[i];
        if (is_kept(graph, sibling->width)) {
            struct node node = node_of(graph, sibling->path);
            node.parent = parent;
            node.offset = offset;
            rk_node index = 0;
            if (!tree_add(tree, node, sibling->name, &index) ||
                !add_guesses(graph, index, sibling->path) ||
                !vec_push(&graph->path_of_node, sibling->path))
                return false;
        }
        offset += sibling->width;
    }
    return true;
}

bool build_graph(rk_tree *tree, const rk_profile *profile, double min_share)
{
    struct graph graph = {.tree = tree};
    bool has_memory = paths_init(&graph.paths, profile, false) &&
                      sums_init(&graph.sums, &graph.paths, tree) && add_root(&graph, min_share);
    for (rk_node node = 0; has_memory && node < tree->nodes.count; node++)
        has_memory = add_children(&graph, node);
    paths_free(&graph.paths);
    sums_free(&graph.sums);
    groups_free(&graph.children);
    vec_free(&graph.path_of_node);
    vec_free(&graph.siblings);
    return has_memory;
}
