/* Finds the frames that a search highlights, and their share. */
#include "layout/layout.h"

/* An exact name finds itself, even if it is no valid pattern. */
static rk_status match_names(struct layout *layout, rk_error *error)
{
    const rk_tree *tree = layout->tree;
    struct span wanted = span_of(layout->options.search);
    struct regex *regex = NULL;
    rk_status compiled = regex_compile(&regex, wanted, error);
    rk_status status = RK_OK;
    bool has_exact = false;
    for (string_id id = 1; status == RK_OK && id < intern_count(&tree->names); id++) {
        struct span name = name_without_suffix(tree_string(tree, id));
        bool *matches = &layout->name_styles[id].is_match;
        *matches = span_equal(name, wanted);
        has_exact |= *matches;
        if (!*matches && compiled == RK_OK)
            status = regex_test(regex, name, matches, error);
    }
    regex_free(regex);
    return compiled == RK_OK || (has_exact && compiled != RK_ERROR_MEMORY) ? status : compiled;
}

rk_status find_matches(struct layout *layout, rk_error *error)
{
    const rk_tree *tree = layout->tree;
    TRY(match_names(layout, error));
    bool *is_counted = array_new(tree->nodes.count, sizeof *is_counted);
    if (!is_counted)
        return fail_memory(error);
    /* Only the outermost matches add to the share, so that recursion counts once. */
    for (size_t index = 1; index < tree->nodes.count; index++) {
        const struct node *node = &tree->nodes.at[index];
        is_counted[index] = is_counted[node->parent] || layout->name_styles[node->name].is_match;
        if (is_counted[index] && !is_counted[node->parent]) {
            layout->has.matched += (double)node->total;
            layout->has.matched_baseline += (double)node->baseline;
        }
    }
    free(is_counted);
    return RK_OK;
}

bool is_match(const struct layout *layout, rk_node node)
{
    for (int left = MAX(layout->spots[node].band_cycle, 1); left; left--) {
        if (layout->name_styles[layout->tree->nodes.at[node].name].is_match)
            return true;
        node = layout->spots[node].widest_child;
    }
    return false;
}
