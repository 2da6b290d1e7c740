#include "model/profile.h"
#include "support.h"

TEST(traces_may_be_on_one_line_and_names_and_files_may_have_spaces)
{
    assert_reads_as(
        "0 usleep <internal>:-1\t1 {closure:/My Site/a.php:3} /My Site/a.php:4\t# mem 1 2\t\n"
        "0 Oven::mix /a.php:1\t1 <main> /a.php:2\t\n",
        READ_WITH(.strict = true), "<main>;Oven::mix 1\n{closure:/My Site/a.php:3};usleep 1\n");
}

TEST(verbose_fields_give_times_lanes_and_labels)
{
    struct buffer file = load_file("golden/formats/phpspy/oven.txt");
    rk_profile *profile = read_bytes(buffer_span(&file), READ_WITH(.keep_times = true));
    assert_int_equal(profile->timeline.extent.length, 10000000);
    assert_int_equal(timeline_lane(profile, 1).process_id, 62);
    assert_ok(rk_filter(profile, FILTER_WITH(.labels = LIST("uri=/fire")), &error));
    assert_folded(profile, "<main>;Oven::fire 1\n");
    rk_profile_free(profile);
    buffer_free(&file);
}

TEST(a_trace_with_a_missing_frame_is_skipped)
{
    rk_profile *profile =
        read_text("0 a /a.php:1\n2 c /a.php:3\n3 d /a.php:4\n\n0 e /a.php:1\n", NULL);
    assert_folded(profile, "e 1\n");
    assert_noted(profile, "line 2: '2 c /a.php:3' is not the next frame of a trace; skipped it");
    rk_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traces_may_be_on_one_line_and_names_and_files_may_have_spaces),
        cmocka_unit_test(verbose_fields_give_times_lanes_and_labels),
        cmocka_unit_test(a_trace_with_a_missing_frame_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
