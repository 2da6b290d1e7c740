#include "model/profile.h"
#include "support.h"

static void assert_with_label(const char *text, const char *label, const char *expected)
{
    rk_profile *profile = read_text(text, READ_WITH(.strict = true));
    assert_ok(rk_filter(profile, FILTER_WITH(.labels = LIST(label)), &error));
    assert_folded(profile, expected);
    rk_profile_free(profile);
}

static const char TRACEBACKS[] =
    "2026/01/31 12:00:00 serving 1\n"
    "panic: too hot\n\n"
    "goroutine 1 gp=0xc000002380 m=0 mp=0x5a [running labels:{\"shift\": \"night\"}]:\n"
    "main.(*Oven[...]).fire(0x1?, {0x2, 0x3})\n"
    "\tC:/My Code/oven.go:9 +0x1e fp=0xc0 sp=0xc0 pc=0x4b\n"
    "a line of the log (from another thread)\n"
    "main.main()\n\t/srv/main.go:19 +0x453\n\n"
    "goroutine 7 [chan receive, 5 minutes, locked to thread]:\n"
    "main.deep(...)\n\t/srv/main.go:5\n...102 frames elided...\nmain.start()\n\t/srv/main.go:6 "
    "+0x1\n"
    "created by main.main in goroutine 1\n\t/srv/main.go:14 +0x138\n"
    "[originating from goroutine 1]:\nmain.main(...)\n\t/srv/main.go:15\n\n"
    "goroutine 8 [select]:\nmain.deep()\n\t/srv/main.go:5\n...additional frames elided...\n"
    "exit status 2\n";

TEST(tracebacks_are_found_in_a_log)
{
    rk_profile *profile = read_text(TRACEBACKS, READ_WITH(.strict = true, .keep_threads = true));
    assert_folded(profile, "[truncated];main.deep 1\nmain.main;main.(*Oven[...]).fire 1\n"
                           "main.start;[elided];main.deep 1\n");
    assert_string_equal(rk_profile_unit(profile), "goroutines");
    assert_int_equal(timeline_lane(profile, 1).thread_id, 7);
    rk_profile_free(profile);
}

TEST(a_goroutine_has_its_state_creator_and_own_labels)
{
    assert_with_label(TRACEBACKS, "state=chan receive", "main.start;[elided];main.deep 1\n");
    assert_with_label(TRACEBACKS, "created-by=main.main", "main.start;[elided];main.deep 1\n");
    assert_with_label(TRACEBACKS, "shift=night", "main.main;main.(*Oven[...]).fire 1\n");
}

TEST(a_prefix_on_each_line_is_ignored)
{
    assert_reads_as("Jan 31 kiln[9]: goroutine 1 [running]:\nJan 31 kiln[9]: main.fire()\n"
                    "Jan 31 kiln[9]: #011/srv/main.go:9 +0x1\n",
                    NULL, "main.fire 1\n");
}

TEST(a_traceback_that_breaks_off_is_damage)
{
    assert_refused("goroutine 1 [running]:\nmain.fire()\n\t/a.go:1\nmain.main()\n", NULL,
                   RK_ERROR_DATA, "breaks off at main.main");
}

TEST(counted_goroutines_have_labels_and_must_reach_their_total)
{
    const char *text =
        "goroutine profile: total 5\n3 @ 0x1 0x2\n# labels: {\"q\":\"a \\\"b\\\"\"}\n"
        "#\t0x10\tmain.wait+0x18\t\t/srv/main.go:9\n#\t0x20\n\n"
        "2 @ 0x3\n#\t0x30\tmain.main+0x1\t/srv/main.go:2\n";
    assert_reads_as(text, READ_WITH(.strict = true), "0x20;main.wait 3\nmain.main 2\n");
    assert_with_label(text, "q=a \"b\"", "0x20;main.wait 3\n");
    assert_refused("goroutine profile: total 5\n3 @ 0x1\n#\t0x10\tmain.wait+0x18\t/a.go:9\n",
                   READ_WITH(.strict = true), RK_ERROR_DATA, "2 short of its stated total");
}

static const char RAW[] = "PeriodType: space bytes\nPeriod: 512\nSamples:\n"
                          "objects/count space/bytes[dflt] other/count\n"
                          "   1   64  0: 1 2 \n                bytes:[64] shift:[late night]\n"
                          "   2   32  0: 3 \n"
                          "Locations\n"
                          "     1: 0x10 M=1 mix(int, char) /My Code/a.cc:7:2 s=5(_Z3mixic)\n"
                          "             fire a.cc:9 s=0()\n"
                          "     2: 0x20 M=1 [F] main :0 s=0\n"
                          "     3: 0x30 M=1 \n"
                          "Mappings\n1: 0x0/0x100/0x0 /srv/kiln abc [FN]\n";

TEST(raw_text_has_inlined_calls_types_and_labels)
{
    assert_reads_as(RAW, READ_WITH(.strict = true), "[kiln] 32\nmain;fire;mix(int, char) 64\n");
    assert_reads_as(RAW, READ_WITH(.sample_type = "objects"),
                    "[kiln] 2\nmain;fire;mix(int, char) 1\n");
    assert_with_label(RAW, "shift=late night", "main;fire;mix(int, char) 64\n");
}

TEST(a_raw_sample_needs_its_values_and_locations)
{
    assert_refused("Period: 1\nSamples:\na/count\n 1: 9\nLocations\nMappings\n", NULL,
                   RK_ERROR_DATA, "line 4: '1: 9' has a location that is not defined");
    assert_refused("Period: 1\nSamples:\na/count b/count\n 1: \nLocations\nMappings\n", NULL,
                   RK_ERROR_DATA, "lacks a value");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracebacks_are_found_in_a_log),
        cmocka_unit_test(a_goroutine_has_its_state_creator_and_own_labels),
        cmocka_unit_test(a_prefix_on_each_line_is_ignored),
        cmocka_unit_test(a_traceback_that_breaks_off_is_damage),
        cmocka_unit_test(counted_goroutines_have_labels_and_must_reach_their_total),
        cmocka_unit_test(raw_text_has_inlined_calls_types_and_labels),
        cmocka_unit_test(a_raw_sample_needs_its_values_and_locations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
