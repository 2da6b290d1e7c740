/* Builds a tree by hand, in which main calls bake twice in a row, and writes it as an SVG.
 *
 *     cc two_calls.c $(pkg-config --cflags --libs rekindle) -o two_calls
 *     ./two_calls > two_calls.svg
 */
#include <rekindle/rekindle.h>

#include <stdio.h>

static rk_status add_calls(rk_tree *tree, rk_error *error)
{
    rk_node caller = RK_ROOT;
    rk_node second = RK_ROOT;
    /* Appending never merges, so the two calls stay two although they touch. */
    bool failed = rk_tree_append(&caller, tree, RK_ROOT, "main", 0, 100, error) ||
                  rk_tree_append(NULL, tree, caller, "bake", 10, 30, error) ||
                  rk_tree_append(&second, tree, caller, "bake", 40, 50, error) ||
                  rk_tree_append(NULL, tree, second, "cool", 30, 20, error);
    return failed ? error->status : RK_OK;
}

int main(void)
{
    rk_error error;
    rk_tree *tree = NULL;
    rk_picture *picture = NULL;
    rk_layout_options layout = rk_layout_options_default();
    layout.title = "Two calls of bake";

    bool failed = rk_tree_new(&tree, "milliseconds", &error) || add_calls(tree, &error) ||
                  rk_layout(&picture, tree, &layout, &error) ||
                  rk_render(picture, stdout, NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    rk_picture_free(picture);
    rk_tree_free(tree);
    return failed;
}
