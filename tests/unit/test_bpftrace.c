#include "json_support.h"

#include "model/profile.h"

TEST(offsets_go_unless_frames_are_raw)
{
    const char *text = "@[\n    b+12\n    a+40\n]: 3\n@[\nb+57\na+40\n]: 4\n";
    assert_reads_as(text, NULL, "a;b 7\n");
    assert_reads_as(text, READ_WITH(.reader_options = LIST("raw-frames")),
                    "a+40;b+12 3\na+40;b+57 4\n");
}

TEST(every_stack_mode_is_read)
{
    assert_reads_as("@[\n\t55e79dd4264a A::f(int)+12 (/bin/x)\n\tffffffffb4019501 g+1\n\n]: 1\n",
                    NULL, "g;A::f(int) 1\n");
    assert_reads_as("@[\n7f3a10\n7f3b20\n]: 1\n", NULL, "7f3b20;7f3a10 1\n");
    assert_reads_as("@[\n [inlined] c+0@/src/x.c:3\n face b<int>()+4@x.c:9\n A::operator++\n]: 1\n",
                    NULL, "A::operator++;face b<int>();c 1\n");
}

TEST(other_keys_name_the_root)
{
    rk_profile *profile = read_text("@[sh, \n k+1\n, \n u+1\n, 12]: 3\n", NULL);
    assert_folded(profile, "sh, 12;u;k 3\n");
    assert_int_equal(profile->samples.at[0].context, 1);
    rk_profile_free(profile);
    assert_reads_as("@[, sh]: 5\n@[a;b, ]: 6\n@[]: 7\n", NULL, "[no stack] 7\na:b 6\nsh 5\n");
}

TEST(each_of_several_maps_is_a_sample_type)
{
    const char *text = "@calls[\n a+1\n]: 2\n@bytes[\n b+1\n]: 64\n@calls[\n c+1\n]: 1\n";
    rk_profile *profile = read_text(text, NULL);
    assert_folded(profile, "a 2\nb 64\nc 1\n");
    assert_noted(profile, "added up 2 maps");
    rk_profile_free(profile);

    profile = read_text(text, READ_WITH(.sample_type = "@calls", .keep_order = true));
    const struct column *calls = profile_weight_column(profile);
    assert_int_equal(column_total(calls), 3);
    assert_int_equal(value_at(&calls->step_values, 0), 2);
    assert_int_equal(value_at(&calls->step_values, 1), 0);
    rk_profile_free(profile);
}

TEST(maps_without_stacks_are_left_out)
{
    rk_profile *profile = read_text("@[\n a+1\n]: 2\n@start[412]: 9917263\n@total: 5\n", NULL);
    assert_folded(profile, "a 2\n");
    assert_noted(profile, "map entries that have no stack: 1");
    rk_profile_free(profile);
}

TEST(damaged_entries_are_reported)
{
    rk_profile *profile = read_text(" z+1\n]: 9\n@[\n a+1\n@[\n b+1\n]: 2\n@[\n c+1\n", NULL);
    assert_folded(profile, "b 2\n");
    assert_noted(profile, "line 2: a stack lacks its opening '@['; skipped it and 2 more");
    rk_profile_free(profile);
    assert_refused("@[\n a+1\n]:\n[2, 4)  3 |@@@|\n", NULL, RK_ERROR_DATA, "histogram");
    assert_refused("@[\n a+1\n]: count 3, average 1, total 3\n", NULL, RK_ERROR_DATA,
                   "line 3: the count 'count 3");
}

TEST(names_and_paths_may_hold_an_at_sign)
{
    rk_profile *profile =
        read_text("@[\n f@plt+12@/mod/kiln@v1+2@x/f.go:31\n g@@V2+4\n]: 1\n", NULL);
    assert_folded(profile, "g@@V2;f@plt 1\n");
    assert_string_equal(profile_string(profile, leaf_function(profile, 0).file).at,
                        "/mod/kiln@v1+2@x/f.go");
    rk_profile_free(profile);
}

TEST(a_failure_to_unwind_marks_a_lost_root)
{
    rk_profile *profile = read_text(
        "@[\n b+1\n <unwind failure>\n, sh]: 1\n@[\n k+1\n <unwind failure>\n,\n u+1\n]: 1\n",
        NULL);
    assert_folded(profile, "sh;<unwind failure>;b 1\nu;<unwind failure>;k 1\n");
    assert_true(profile->samples.at[0].is_truncated);
    assert_false(profile->samples.at[1].is_truncated);
    rk_profile_free(profile);
}

#define MESSAGE(type, data) "{\"type\": \"" type "\", \"data\": " data "}\n"

TEST(json_gives_what_text_does)
{
    assert_reads_with_note(
        MESSAGE("attached_probes", "{\"probes\": 1}") MESSAGE("printf", "\"@[\\n\"") MESSAGE(
            "map",
            "{\"@\": {\"sh,\\n    k+1\\n,\\n[inlined]f(a,b)+0\\nu+1\\n,12\": 3, \",sh\": \"4\"}}")
            MESSAGE("map", "{\"@start\": {\"412\": 99}}") MESSAGE("map", "{\"@total\": 5}"),
        "sh 4\nsh, 12;u;f(a,b);k 3\n", "map entries that have no stack: 1");
    assert_refused(MESSAGE("hist", "{\"@\": {\"\\n a+1\\n\": [{\"count\": 1}]}}"), NULL,
                   RK_ERROR_DATA, "histogram");
    assert_reads_with_note(MESSAGE("map", "{\"@\": {\"\\n\\t401000f+1\\n\": 1}}"), "401000f 1\n",
                           "lost the space");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_go_unless_frames_are_raw),
        cmocka_unit_test(every_stack_mode_is_read),
        cmocka_unit_test(other_keys_name_the_root),
        cmocka_unit_test(each_of_several_maps_is_a_sample_type),
        cmocka_unit_test(maps_without_stacks_are_left_out),
        cmocka_unit_test(damaged_entries_are_reported),
        cmocka_unit_test(names_and_paths_may_hold_an_at_sign),
        cmocka_unit_test(a_failure_to_unwind_marks_a_lost_root),
        cmocka_unit_test(json_gives_what_text_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
