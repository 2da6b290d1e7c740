#include "json_support.h"

#define CENTRES                                                                                    \
    "\"cost_centres\":[{\"id\":9,\"label\":\"MAIN\",\"module\":\"MAIN\",\"src_loc\":\"<built-in>"  \
    "\"},"                                                                                         \
    "{\"src_loc\":\"C:\\\\app\\\\Main.hs:(42,1)-(45,38)\",\"module\":\"Main\",\"label\":\"go\","   \
    "\"id\":1}]"

#define TREE                                                                                       \
    "\"profile\":{\"children\":[{\"id\":1,\"entries\":7,\"alloc\":64,\"ticks\":3,\"children\":[]}" \
    "],"                                                                                           \
    "\"id\":9,\"entries\":0,\"alloc\":8,\"ticks\":1}"

TEST(each_measure_is_a_sample_type)
{
    const char *text = "{" CENTRES "," TREE "}";
    assert_reads_as(text, NULL, "MAIN.MAIN 1\nMAIN.MAIN;Main.go 3\n");
    assert_reads_as(text, READ_WITH(.sample_type = "alloc"), "MAIN.MAIN 8\nMAIN.MAIN;Main.go 64\n");
    assert_reads_as(text, READ_WITH(.sample_type = "entries"), "MAIN.MAIN;Main.go 7\n");
    assert_unit(text, NULL, "ticks");
    assert_unit(text, "alloc", "bytes");
}

TEST(the_centres_may_follow_the_tree)
{
    assert_reads_as("{" TREE "," CENTRES "}", NULL, "MAIN.MAIN 1\nMAIN.MAIN;Main.go 3\n");
}

TEST(a_run_without_ticks_is_weighed_by_allocation)
{
    assert_reads_with_note("{" CENTRES ",\"profile\":{\"id\":9,\"ticks\":0,\"alloc\":8}}",
                           "MAIN.MAIN 8\n", "no ticks");
}

TEST(functions_keep_their_source)
{
    rk_profile *profile = read_text("{" CENTRES "," TREE "}", READ_WITH(.keep_call_sites = true));
    assert_int_equal(leaf_function(profile, 0).file, 0);
    struct function go = leaf_function(profile, 1);
    assert_string_equal(profile_string(profile, go.file).at, "C:\\app\\Main.hs");
    assert_string_equal(profile_string(profile, go.module).at, "Main");
    assert_int_equal(go.start_line, 42);
    rk_profile_free(profile);
}

TEST(damaged_nodes_are_counted)
{
    assert_reads_with_note(
        "{" CENTRES ",\"profile\":{\"id\":9,\"ticks\":1,\"children\":["
        "{\"id\":5,\"ticks\":2,\"children\":[{\"id\":1,\"ticks\":4}]}]}}",
        "MAIN.MAIN 1\n",
        "node 2, or one above it, names no listed cost centre; skipped it and 1 more");
    assert_reads_with_note("{" CENTRES ",\"profile\":{\"id\":9,\"ticks\":\"many\",\"children\":["
                           "{\"id\":1,\"ticks\":4}]}}",
                           "MAIN.MAIN;Main.go 4\n", "the 'ticks' of node 1 is not a count");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_measure_is_a_sample_type),
        cmocka_unit_test(the_centres_may_follow_the_tree),
        cmocka_unit_test(a_run_without_ticks_is_weighed_by_allocation),
        cmocka_unit_test(functions_keep_their_source),
        cmocka_unit_test(damaged_nodes_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
