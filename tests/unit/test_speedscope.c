#include "json_support.h"

/* The frames come last, as py-spy writes them, and there is no "$schema". */
#define PROFILES(list)                                                                             \
    "{\"profiles\":[" list "],\"shared\":{\"frames\":[{\"name\":\"a\"},{\"name\":\"b\"},"          \
    "{\"name\":\"b\",\"file\":\"other.py\",\"line\":3}]}}"
#define SAMPLED(unit, samples, weights)                                                            \
    "{\"weights\":[" weights "],\"samples\":[" samples "],\"unit\":\"" unit "\"}"
#define EVENTED(name, events) "{\"events\":[" events "],\"unit\":\"seconds\",\"name\":\"" name "\"}"
#define OPEN(frame, at) "{\"type\":\"O\",\"frame\":" #frame ",\"at\":" #at "}"
#define CLOSE(frame, at) "{\"at\":" #at ",\"frame\":" #frame ",\"type\":\"C\"}"

TEST(fractional_weights_add_up_exactly)
{
    const char *text = PROFILES(SAMPLED("seconds", "[0,1],[0,2],[]", "0.1,0.2,1e-2"));
    assert_reads_as(text, READ_WITH(.keep_idle = true), "[no stack] 0.01\na;b 0.3\n");
    assert_unit(text, NULL, "seconds");
}

TEST(units_are_the_files_own)
{
    assert_unit(PROFILES(SAMPLED("none", "[0]", "1")), NULL, "samples");
    assert_unit(PROFILES(SAMPLED("bytes", "[0]", "1")), NULL, "bytes");
    assert_unit(PROFILES(SAMPLED("gas", "[0]", "1")), NULL, "gas");
}

TEST(times_in_different_units_meet_in_the_finest)
{
    const char *text = PROFILES(SAMPLED("seconds", "[0]", "1.5") "," SAMPLED(
        "milliseconds", "[1]", "2") "," SAMPLED("nanoseconds", "", ""));
    assert_reads_as(text, NULL, "profile 1;a 1500\nprofile 2;b 2\n");
    assert_unit(text, NULL, "milliseconds");
}

TEST(different_measures_are_never_added)
{
    const char *text = PROFILES(SAMPLED("seconds", "[0]", "1") "," SAMPLED("bytes", "[1]", "64"));
    assert_reads_with_note(text, "a 1\n", "--sample-type can also choose bytes");
    assert_charts_as(text, "bytes", "0 0+64 |b\n");
}

TEST(each_call_keeps_its_time)
{
    assert_charts_as(
        PROFILES(EVENTED("main",
                         OPEN(0, 100) "," OPEN(1, 100) "," CLOSE(1, 102) "," OPEN(1, 102) "," CLOSE(
                             1, 103.5) "," CLOSE(0, 104) "," OPEN(0, 110) "," CLOSE(0, 111))),
        NULL, "0 0+2 |a;b\n0 2+1.5 a|b\n0 3.5+0.5 a\n0 10+1 |a\n");
}

TEST(profiles_are_lanes_on_one_axis)
{
    const char *text =
        PROFILES(EVENTED("x", OPEN(0, 7) "," CLOSE(0, 8) "," OPEN(0, 9) "," CLOSE(
                                  0, 10)) "," EVENTED("y", OPEN(1, 5) "," CLOSE(1, 8)));
    assert_charts_as(text, NULL, "0 2+1 |x;a\n0 4+1 x|a\n1 0+3 |y;b\n");
    rk_profile *profile = read_text(text, NULL);
    assert_int_equal(profile->samples.at[0].context, 1);
    rk_profile_free(profile);
}

TEST(samples_beside_events_get_a_lane)
{
    assert_charts_as(PROFILES(EVENTED("x", OPEN(0, 7) "," CLOSE(0, 8)) "," SAMPLED(
                         "seconds", "[0],[0,1]", "2,3")),
                     NULL, "0 0+1 |x;a\n1 0+2 |profile 2;a\n1 2+3 profile 2;a|b\n");
}

TEST(an_open_call_runs_to_the_end)
{
    assert_reads_with_note(PROFILES("{\"endValue\":9,\"events\":[" OPEN(0, 2) "]}"), "a 7\n",
                           "never close");
}

TEST(damaged_events_are_counted)
{
    assert_reads_with_note(PROFILES(EVENTED("x", OPEN(0, 1) "," CLOSE(1, 2) "," CLOSE(0, 4))),
                           "a 3\n", "an event of profile 1 closes a frame that is not open");
    assert_refused(PROFILES(EVENTED("x", OPEN(3, 1))), NULL, RK_ERROR_DATA, "listed frame");
}

TEST(damaged_samples_are_counted)
{
    assert_reads_with_note(
        PROFILES(SAMPLED("none", "[0],[3,0],[-1],7", "1,1,1,1,1")), "a 1\n",
        "sample 2 of profile 1 has no stack of listed frames; skipped it and 3 more");
    assert_reads_with_note(
        PROFILES(SAMPLED("none", "[0],[0],[1],[0]", "-1,null,5")), "b 5\n",
        "sample 1 of profile 1 has no weight of 0 or more; skipped it and 2 more");
}

TEST(lines_are_kept_only_on_request)
{
    const char *text = PROFILES(SAMPLED("none", "[2]", "1"));
    for (int keeps = 0; keeps <= 1; keeps++) {
        rk_profile *profile = read_text(text, READ_WITH(.keep_call_sites = keeps));
        frame_id leaf = stacks_leaf(&profile->stacks, profile->samples.at[0].stack);
        assert_int_equal(symbols_location(&profile->symbols, leaf).line, keeps ? 3 : 0);
        assert_string_equal(profile_string(profile, leaf_function(profile, 0).file).at, "other.py");
        rk_profile_free(profile);
    }
}

TEST(events_may_come_in_any_order)
{
    assert_charts_as(
        PROFILES(EVENTED("x", CLOSE(0, 9) "," OPEN(1, 2) "," OPEN(0, 0) "," CLOSE(1, 4))), NULL,
        "0 0+2 |a\n0 2+2 a|b\n0 4+5 a\n");
    assert_charts_as(PROFILES(EVENTED("x", OPEN(1, 0) "," OPEN(0, 0) "," CLOSE(2, 1) "," OPEN(
                                               2, 1) "," CLOSE(1, 2) "," CLOSE(0, 3))),
                     NULL, "0 0+2 |a;b\n0 2+1 a\n");
}

TEST(calls_may_close_in_the_wrong_order)
{
    assert_charts_as(
        PROFILES(EVENTED("x", OPEN(0, 0) "," OPEN(1, 0) "," CLOSE(0, 6) "," CLOSE(1, 6))), NULL,
        "0 0+6 |a;b\n");
    assert_reads_with_note(
        PROFILES(EVENTED("x", OPEN(0, 0) "," OPEN(1, 4) "," CLOSE(0, 6) "," CLOSE(1, 7))),
        "a 4\na;b 2\nb 1\n", "drawn in parts (1)");
}

TEST(samples_without_frames_are_idle_unless_they_weigh_bytes)
{
    const char *text = PROFILES(SAMPLED("seconds", "[0],[],[0],[]", "1,5,1,2"));
    assert_reads_with_note(text, "a 2\n", "hid 2 idle samples");
    assert_charts_as(text, NULL, "0 0+1 |a\n0 6+1 |a\n");
    assert_recording(text, 0, 9000000000);
    assert_reads_as(PROFILES(SAMPLED("bytes", "[0],[]", "1,5")), NULL, "[no stack] 5\na 1\n");
}

#define THREAD(name, start)                                                                        \
    "{\"name\":\"" name "\",\"startValue\":" #start                                                \
    ",\"endValue\":20,\"unit\":\"seconds\",\"samples\":[[0]],\"weights\":[2]}"

TEST(sampled_threads_lie_side_by_side_with_a_warning)
{
    const char *text = PROFILES(THREAD("x", 13) "," THREAD("y", 10));
    rk_profile *profile = read_text(text, READ_WITH(.keep_order = true));
    assert_steps(profile, "0 3+2 |x;a\n1 0+2 |y;a\n");
    assert_noted(profile, "no timestamps");
    rk_profile_free(profile);
    assert_recording(text, 0, 10000000000);
}

TEST(a_profiles_name_gives_its_thread)
{
    assert_threads(PROFILES(THREAD("Process 7 Thread 0x10 \\\"a b\\\"", 0) "," THREAD(
                       "Thread (9)", 0) "," THREAD("Thread pool", 0) "," THREAD("Thread pool", 0)),
                   "7/16 a b\n-1/9 \n-1/-1 Thread pool\n-1/-1 Thread pool\n");
}

TEST(a_call_that_never_closes_ends_with_its_caller)
{
    assert_reads_with_note(
        PROFILES("{\"endValue\":99,\"events\":[" OPEN(0, 0) "," OPEN(1, 1) "," CLOSE(0, 3) "]}"),
        "a 1\na;b 2\n", "never close");
}

TEST(an_overlap_from_adding_floats_is_no_nesting)
{
    assert_reads_as(
        PROFILES(EVENTED("x", OPEN(0, 0) "," OPEN(1, 1) "," CLOSE(0, 1.0000002) "," CLOSE(1, 3))),
        NULL, "a 1\nb 2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fractional_weights_add_up_exactly),
        cmocka_unit_test(units_are_the_files_own),
        cmocka_unit_test(times_in_different_units_meet_in_the_finest),
        cmocka_unit_test(different_measures_are_never_added),
        cmocka_unit_test(each_call_keeps_its_time),
        cmocka_unit_test(profiles_are_lanes_on_one_axis),
        cmocka_unit_test(samples_beside_events_get_a_lane),
        cmocka_unit_test(an_open_call_runs_to_the_end),
        cmocka_unit_test(damaged_events_are_counted),
        cmocka_unit_test(damaged_samples_are_counted),
        cmocka_unit_test(lines_are_kept_only_on_request),
        cmocka_unit_test(events_may_come_in_any_order),
        cmocka_unit_test(calls_may_close_in_the_wrong_order),
        cmocka_unit_test(samples_without_frames_are_idle_unless_they_weigh_bytes),
        cmocka_unit_test(sampled_threads_lie_side_by_side_with_a_warning),
        cmocka_unit_test(a_profiles_name_gives_its_thread),
        cmocka_unit_test(a_call_that_never_closes_ends_with_its_caller),
        cmocka_unit_test(an_overlap_from_adding_floats_is_no_nesting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
