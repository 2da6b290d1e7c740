#include "support.h"

/* Each node with any width as "name@offset+width", in the order of the tree. */
static void assert_nodes(const rk_tree *tree, const char *expected)
{
    struct buffer text = {0};
    for (rk_node node = 1; node < rk_tree_size(tree); node++)
        if (rk_node_measure(tree, node, RK_MEASURE_WIDTH) > 0)
            buffer_printf(&text, "%s%s@%g+%g", text.size ? " " : "", rk_node_name(tree, node),
                          rk_node_measure(tree, node, RK_MEASURE_OFFSET),
                          rk_node_measure(tree, node, RK_MEASURE_WIDTH));
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

static void assert_builds(const char *text, bool is_chart, rk_tree_options options,
                          const char *expected)
{
    rk_profile *profile = read_text(text, READ_WITH(.keep_order = is_chart));
    rk_tree *tree = NULL;
    options.version = 1;
    assert_ok(rk_tree_build(&tree, profile, &options, &error));
    assert_nodes(tree, expected);
    rk_tree_free(tree);
    rk_profile_free(profile);
}

TEST(a_graph_sorts_siblings_after_own_weight)
{
    const char *text = "m;read;x 1\nm;read2 3\nm 0.5\n";
    assert_builds(text, false, (rk_tree_options){0}, "m@0+4.5 read@0.5+1 read2@1.5+3 x@0+1");
    assert_builds(text, false, (rk_tree_options){.sort = RK_SORT_WEIGHT},
                  "m@0+4.5 read2@0.5+3 read@3.5+1 x@0+1");
    assert_builds(text, false, (rk_tree_options){.sort = RK_SORT_LINES},
                  "m@0+4.5 read2@0.5+3 read@3.5+1 x@0+1");
    assert_builds(text, false, (rk_tree_options){.min_share = 0.5}, "m@0+4.5 read2@1.5+3");
}

TEST(a_differential_has_room_for_what_vanished)
{
    const char *text = "a 2 0\nb 2 8\n";
    assert_builds(text, false, (rk_tree_options){.comparison = RK_COMPARE_WEIGHTS}, "a@0+2 b@2+10");
    assert_builds(text, false, (rk_tree_options){.comparison = RK_COMPARE_SHARES}, "a@0+4 b@4+12");
    assert_builds(text, false, (rk_tree_options){.comparison = RK_COMPARE_CLASSIC}, "b@0+8");
}

TEST(each_line_of_a_chart_is_a_call)
{
    const rk_tree_options plain = {0};
    assert_builds("a;b 1\na;b 1\n", true, plain, "a@0+2 b@0+1 b@1+1");
    assert_builds("a;b;c 1\na;b;c 1\n", true, plain, "a@0+2 b@0+2 c@0+1 c@1+1");
    assert_builds("a;b;c 1\na 0\na;b;c 1\n", true, plain, "a@0+2 b@0+1 c@0+1 b@1+1 c@0+1");
    assert_builds("a;b 1\na;b;c 2\na;b 3\n", true, plain, "a@0+6 b@0+6 c@1+2");
    assert_builds("a 1\nb 2\n", true, (rk_tree_options){.right_to_left = true}, "a@2+1 b@0+2");
}

TEST(guessed_and_recorded_frames_are_one_node)
{
    rk_profile *profile = read_text("m;a 1\n[truncated];a;b 3\n", NULL);
    rk_tree *tree = NULL;
    assert_ok(rk_guess(profile, NULL, &error));
    assert_ok(rk_filter(profile, FILTER_WITH(.hide = LIST("b")), &error));
    assert_ok(rk_tree_build(&tree, profile, NULL, &error));
    assert_nodes(tree, "m@0+4 a@0+4");
    assert_true(rk_node_measure(tree, 1, RK_MEASURE_GUESSED) == 3);
    assert_true(rk_node_measure(tree, 2, RK_MEASURE_GUESSED) == 0);
    rk_tree_free(tree);
    rk_profile_free(profile);
}

TEST(by_hand_merging_merges_and_appending_does_not)
{
    rk_tree *tree = NULL;
    rk_node first = 0;
    rk_node again = 0;
    assert_ok(rk_tree_new(&tree, "samples", &error));
    assert_ok(rk_tree_merge(NULL, tree, RK_ROOT, "z", 1, &error));
    assert_ok(rk_tree_merge(&first, tree, RK_ROOT, "m", 4, &error));
    assert_ok(rk_tree_merge(&again, tree, RK_ROOT, "m", 6, &error));
    assert_int_equal(first, again);
    assert_ok(rk_tree_append(NULL, tree, first, "b", 1, 2, &error));
    assert_ok(rk_tree_append(NULL, tree, first, "b", 3, 2, &error));

    assert_int_equal(rk_tree_append(NULL, tree, first, "overlaps", 4, 1, NULL), RK_ERROR_ARGUMENT);
    assert_int_equal(rk_tree_append(NULL, tree, first, "outlasts", 8, 3, NULL), RK_ERROR_ARGUMENT);
    assert_int_equal(rk_tree_merge(NULL, tree, first, "mixes", 1, NULL), RK_ERROR_ARGUMENT);
    assert_int_equal(rk_tree_merge(NULL, tree, 1, "outweighs", 2, NULL), RK_ERROR_ARGUMENT);
    assert_int_equal(rk_tree_merge(NULL, tree, 99, "orphan", 1, NULL), RK_ERROR_ARGUMENT);
    assert_nodes(tree, "z@0+1 m@1+10 b@1+2 b@3+2");
    assert_true(rk_node_measure(tree, first, RK_MEASURE_OWN) == 6);
    rk_tree_free(tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_sorts_siblings_after_own_weight),
        cmocka_unit_test(a_differential_has_room_for_what_vanished),
        cmocka_unit_test(each_line_of_a_chart_is_a_call),
        cmocka_unit_test(guessed_and_recorded_frames_are_one_node),
        cmocka_unit_test(by_hand_merging_merges_and_appending_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
