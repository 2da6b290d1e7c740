/* The stage's entry point, which builds a graph or a chart from a profile. */
#include "tree/tree.h"
#include "util/options.h"

static const rk_tree_options DEFAULTS = {.version = RK_TREE_OPTIONS_VERSION};
static const struct options_type OPTIONS = {
    &DEFAULTS, sizeof DEFAULTS, {END_OF(rk_tree_options, right_to_left)}};

rk_status rk_tree_options_init(rk_tree_options *options, unsigned version)
{
    return options_init(&OPTIONS, options, version);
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
    if (describe_tree(made, profile, options) &&
        (profile->is_chart ? build_chart(made, profile, options->right_to_left)
                           : build_graph(made, profile, options->min_share))) {
        *tree = made;
        return RK_OK;
    }
    rk_tree_free(made);
    return fail_memory(error);
}
