#include "model/profile.h"
#include "support.h"

static const char VERBOSE[] =
    "PID 4 - core\nTID 4:\n"
    "#0  0x0000000000401100     Oven::mix(int) const - /srv/kiln\n"
    "    [93ac]@0x400000+0x1100\n"
    "    /srv/oven.cc:71:10\n"
    "#1  0x0000000000401200 - 1 - /srv/kiln\n"
    "#2  0x0000000000401300 - 1 main\n"
    "TID 5:\n#0  0x00007f0000000010 poll\n"
    "eu-stack: tid 5: shown max number of frames (1, use -n 0 for unlimited)\n";

TEST(every_column_is_optional_and_threads_are_lanes)
{
    rk_profile *profile = read_text(
        VERBOSE, READ_WITH(.strict = true, .keep_threads = true, .keep_call_sites = true));
    assert_int_equal(timeline_lane(profile, 1).thread_id, 5);
    assert_ok(rk_filter(profile, FILTER_WITH(.by_line = true), &error));
    assert_folded(profile, "[truncated];poll 1\nmain;[unknown];Oven::mix(int) const:71 1\n");
    rk_profile_free(profile);
}

TEST(options_put_the_ids_at_the_root)
{
    assert_reads_as(
        VERBOSE, READ_WITH(.reader_options = LIST("pid", "tid")),
        "PID=4;TID=4;main;[unknown];Oven::mix(int) const 1\nPID=4;TID=5;[truncated];poll 1\n");
}

TEST(a_thread_with_a_missing_frame_is_skipped)
{
    rk_profile *profile =
        read_text("TID 4:\n#0  0x10 a\n#2  0x30 c\n#3  0x40 d\nTID 5:\n#0  0x10 e\n", NULL);
    assert_folded(profile, "e 1\n");
    assert_noted(profile, "line 3: '#2  0x30 c' is not the next frame");
    rk_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_column_is_optional_and_threads_are_lanes),
        cmocka_unit_test(options_put_the_ids_at_the_root),
        cmocka_unit_test(a_thread_with_a_missing_frame_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
