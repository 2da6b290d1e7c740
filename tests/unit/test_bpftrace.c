#include "support.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_go_unless_frames_are_raw),
        cmocka_unit_test(every_stack_mode_is_read),
        cmocka_unit_test(other_keys_name_the_root),
        cmocka_unit_test(each_of_several_maps_is_a_sample_type),
        cmocka_unit_test(maps_without_stacks_are_left_out),
        cmocka_unit_test(damaged_entries_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
