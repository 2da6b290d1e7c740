#include "json_support.h"

#define NODES                                                                                      \
    "\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2,4]},"        \
    "{\"id\":2,\"callFrame\":{\"functionName\":\"a\"},\"children\":[3],\"hitCount\":1},"           \
    "{\"id\":3,\"callFrame\":{\"functionName\":\"b\"},\"hitCount\":3},"                            \
    "{\"id\":4,\"callFrame\":{\"functionName\":\"(idle)\"}}]"

#define OLD_HEAD                                                                                   \
    "\"head\":{\"children\":[{\"children\":[{\"id\":3,\"functionName\":\"b\","                     \
    "\"hitCount\":3}],\"id\":2,\"functionName\":\"a\",\"hitCount\":1}],"                           \
    "\"functionName\":\"(root)\",\"id\":1,\"hitCount\":0}"

TEST(a_sample_lasts_until_the_next_or_the_end)
{
    const char *text = "{" NODES ",\"startTime\":100,\"endTime\":1000,"
                       "\"samples\":[2,3,3],\"timeDeltas\":[500,10,20]}";
    assert_reads_as(text, NULL, "a 10\na;b 390\n");
    assert_reads_as(text, READ_WITH(.sample_type = "samples"), "a 1\na;b 2\n");
    assert_unit(text, NULL, "microseconds");
}

TEST(without_an_end_the_last_sample_has_the_mean_interval)
{
    assert_reads_as("{\"timeDeltas\":[500,10,20],\"samples\":[3,3,2]," NODES "}", NULL,
                    "a 15\na;b 30\n");
}

TEST(a_negative_delta_reorders_samples)
{
    assert_charts_as("{" NODES ",\"startTime\":0,\"endTime\":50,"
                     "\"samples\":[2,2,3],\"timeDeltas\":[10,20,-5]}",
                     NULL, "0 10+15 |a\n0 25+5 a|b\n0 30+20 a\n");
}

TEST(idle_samples_are_hidden_unless_asked_for)
{
    const char *text = "{" NODES ",\"startTime\":0,\"endTime\":9,"
                       "\"samples\":[2,4,4],\"timeDeltas\":[0,2,3]}";
    assert_reads_with_note(text, "a 2\n", "hid 2 idle samples");
    assert_reads_as(text, READ_WITH(.keep_idle = true), "(idle) 7\na 2\n");
}

TEST(a_sample_of_the_root_has_no_stack)
{
    assert_reads_as("{" NODES ",\"samples\":[1]}", NULL, "[no stack] 1\n");
}

TEST(nodes_may_name_parents_that_come_later)
{
    assert_reads_as("{\"nodes\":[{\"parent\":7,\"callFrame\":{\"functionName\":\"b\"},\"id\":9},"
                    "{\"id\":7,\"callFrame\":{\"functionName\":\"a\"}}],\"samples\":[9]}",
                    NULL, "a;b 1\n");
}

TEST(anonymous_functions_are_told_apart_by_place)
{
    const char *text =
        "{\"nodes\":[{\"id\":1,\"children\":[2],\"callFrame\":{\"functionName\":\"\","
        "\"url\":\"http://h/js/app.js?v=a/b\",\"lineNumber\":0}},"
        "{\"id\":2,\"callFrame\":{\"functionName\":\"\",\"url\":\"file:///lib.js\","
        "\"lineNumber\":41}}],\"samples\":[2]}";
    rk_profile *profile = read_text(text, READ_WITH(.keep_call_sites = true));
    assert_folded(profile, "(anonymous) app.js:1;(anonymous) lib.js:42 1\n");
    struct function leaf = leaf_function(profile, 0);
    assert_string_equal(profile_string(profile, leaf.file).at, "file:///lib.js");
    assert_int_equal(leaf.start_line, 42);
    rk_profile_free(profile);

    assert_reads_as("{\"head\":{\"functionName\":\"(anonymous function)\",\"url\":\"net.js\","
                    "\"lineNumber\":7,\"hitCount\":2}}",
                    NULL, "(anonymous) net.js:7 2\n");
}

TEST(the_old_form_has_timestamps_or_only_seconds)
{
    assert_reads_as("{" OLD_HEAD ",\"samples\":[2,3],\"timestamps\":[10,15,40]}", NULL,
                    "a 5\na;b 25\n");
    assert_reads_with_note("{" OLD_HEAD ",\"startTime\":7,\"endTime\":7.5,\"samples\":[2,3]}",
                           "a 250000\na;b 250000\n", "mean interval");
}

TEST(hit_counts_stand_in_for_missing_samples)
{
    assert_reads_as("{" NODES ",\"startTime\":0,\"endTime\":400}", NULL, "a 100\na;b 300\n");
    assert_reads_as("{" OLD_HEAD "}", NULL, "a 1\na;b 3\n");
    assert_unit("{" OLD_HEAD "}", NULL, "samples");
}

TEST(damaged_samples_are_counted)
{
    assert_reads_with_note(
        "{" NODES ",\"samples\":[2,8,null]}", "a 1\n",
        "V8 sample 2 names a node that is not in the call tree; skipped it and 1 more");
    assert_reads_with_note("{" NODES ",\"samples\":[2,2,3],\"timeDeltas\":[1,4]}", "a 8\n",
                           "V8 sample 3 has no time");
    assert_refused("{\"nodes\":[{\"id\":1,\"parent\":2,\"callFrame\":{}},{\"id\":2,\"parent\":1}],"
                   "\"samples\":[1,2]}",
                   NULL, RK_ERROR_DATA, "not in the call tree");
}

TEST(a_deep_tree_needs_no_recursion)
{
    enum { DEPTH = 100000 };
    struct buffer text = {0};
    buffer_add_text(&text, "{\"head\":{\"hitCount\":0,");
    for (int i = 1; i < DEPTH; i++)
        buffer_add_text(&text, "\"functionName\":\"f\",\"children\":[{");
    buffer_add_text(&text, "\"hitCount\":1");
    for (int i = 1; i < DEPTH; i++)
        buffer_add_text(&text, "}]");
    buffer_add_text(&text, "}}");
    rk_profile *profile = read_text(buffer_text(&text), READ_WITH(.strict = true));
    assert_int_equal(stacks_depth(&profile->stacks, profile->samples.at[0].stack), DEPTH);
    rk_profile_free(profile);
    buffer_free(&text);
}

TEST(hidden_idle_samples_leave_gaps)
{
    const char *text = "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"a\"}},"
                       "{\"id\":2,\"callFrame\":{\"functionName\":\"(idle)\"}}],\"startTime\":100,"
                       "\"endTime\":190,\"samples\":[1,2,1,2],\"timeDeltas\":[5,10,20,10]}";
    assert_charts_as(text, NULL, "0 5+10 |a\n0 35+10 |a\n");
    assert_recording(text, 0, 90000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_lasts_until_the_next_or_the_end),
        cmocka_unit_test(without_an_end_the_last_sample_has_the_mean_interval),
        cmocka_unit_test(a_negative_delta_reorders_samples),
        cmocka_unit_test(idle_samples_are_hidden_unless_asked_for),
        cmocka_unit_test(a_sample_of_the_root_has_no_stack),
        cmocka_unit_test(nodes_may_name_parents_that_come_later),
        cmocka_unit_test(anonymous_functions_are_told_apart_by_place),
        cmocka_unit_test(the_old_form_has_timestamps_or_only_seconds),
        cmocka_unit_test(hit_counts_stand_in_for_missing_samples),
        cmocka_unit_test(damaged_samples_are_counted),
        cmocka_unit_test(a_deep_tree_needs_no_recursion),
        cmocka_unit_test(hidden_idle_samples_leave_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
