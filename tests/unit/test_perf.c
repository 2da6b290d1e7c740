#include "support.h"

#include <stdio.h>

#define HEADER "kiln  4100/4101 [002] 500.000001:          7 cycles: \n"
#define FRAME(symbol) "\t          401000 " symbol " (/opt/kiln)\n"

static void assert_named(const char *symbol, const char *name)
{
    struct buffer text = {0};
    struct buffer expected = {0};
    buffer_printf(&text, HEADER FRAME("%s"), symbol);
    buffer_printf(&expected, "kiln;%s 7\n", name);
    assert_reads_as(buffer_text(&text), NULL, buffer_text(&expected));
    buffer_free(&text);
    buffer_free(&expected);
}

TEST(arguments_go_and_names_stay_whole)
{
    assert_named("Tray<(Shape)1>::fill(int)+0x10", "Tray<(Shape)1>::fill");
    assert_named("Mixer::operator()(long) const", "Mixer::operator()");
    assert_named("Tray::operator<(Tray const&)", "Tray::operator<");
    assert_named("std::operator<< <char>(ostream&)", "std::operator<< <char>");
    assert_named("(anonymous namespace)::knead(int)", "(anonymous namespace)::knead");
    assert_named("net/http.(*Server).Serve", "net/http.(*Server).Serve");
    assert_named("hash<[u8; 16]>", "hash<[u8: 16]>");
    assert_named("[unknown]", "[kiln]");
    assert_named("", "[kiln]");
}

TEST(arrows_split_only_between_functions)
{
    assert_named("outer->inner", "outer;inner_[i]");
    assert_named("Ptr<Clay>::operator->+0x4", "Ptr<Clay>::operator->");
    assert_named("apply<fn(u8) -> u8>", "apply<fn(u8) -> u8>");
}

TEST(rust_is_decoded_unless_asked_not_to)
{
    assert_named("_$LT$a..B$u20$as$u20$C$GT$::f::h0123456789abcdef", "<a::B as C>::f");
    assert_reads_as(HEADER FRAME("f::h0123456789abcdef"),
                    READ_WITH(.reader_options = LIST("raw-rust")), "kiln;f::h0123456789abcdef 7\n");
}

TEST(a_process_name_is_all_before_the_id)
{
    assert_reads_as(
        "pool 3 io 12 [0] 1.5: 2 cycles:\n" FRAME("f") "\nshelf 12 13 1.6: cycles:\n" FRAME("f"),
        NULL, "pool_3_io;f 2\nshelf_12;f 1\n");
    assert_reads_as(HEADER FRAME("f"), READ_WITH(.reader_options = LIST("tid")),
                    "kiln-4100/4101;f 7\n");
}

TEST(samples_without_chains_or_frames_count)
{
    assert_reads_as("    dd 1 2.5: 3 cycles:  40100 read+0x4 (/bin/dd (deleted))\n"
                    "    dd 1 2.6: 4 cycles:\n"
                    "    dd 1 2.7: PERF_RECORD_EXIT(1:1):(0:0)\n",
                    NULL, "dd 4\ndd;read 3\n");
    assert_reads_as("dd 1 [0] 2.5: sched:sched_switch: prev_comm=dd next_pid=0\n" FRAME("f"), NULL,
                    "dd;f 1\n");
}

TEST(events_are_sample_types)
{
    const char *text = "k 1 1.1: 10 cpu_atom/cycles/P:\n" FRAME(
        "a") "\nk 1 1.2: 20 cycles:u:\n" FRAME("b") "\nk 1 1.3: 5 faults:\n" FRAME("c");
    rk_profile *profile = read_text(text, NULL);
    assert_folded(profile, "k;a 10\nk;b 20\n");
    assert_noted(profile, "can also choose faults (1 sample)");
    rk_profile_free(profile);
    assert_reads_as(text, READ_WITH(.sample_type = "faults"), "k;c 5\n");
    assert_reads_as(text, READ_WITH(.sample_type = "cycles:u"), "k;b 20\n");
    assert_reads_as(text, READ_WITH(.sample_type = "samples"), "k;a 1\nk;b 1\n");
    assert_reads_as(text, READ_WITH(.sample_type = "0"), "k;a 1\nk;b 1\n");
    assert_reads_as(text, READ_WITH(.sample_type = "2", .keep_order = true), "k;c 5\n");
}

TEST(source_lines_and_warnings_are_not_frames)
{
    const char *text = "$ perf script\nWarning: lost 3 chunks!\n" HEADER FRAME(
        "bake") "  oven.c:31\n" FRAME("main") "  kiln[4011]\n ilen: 3\n";
    rk_profile *profile = read_text(text, NULL);
    assert_folded(profile, "kiln;main;bake 7\n");
    assert_noted(profile, "line 1: '$ perf script' belongs to no sample");
    rk_profile_free(profile);
    assert_reads_as(text, READ_WITH(.reader_options = LIST("srcline")),
                    "kiln;main:kiln;bake:oven.c:31 7\n");
}

TEST(any_number_of_threads_gives_the_same_bytes)
{
    struct buffer bytes = load_file("examples/profiles/clang.perf.txt.gz");
    struct buffer outputs[2];
    for (int i = 0; i < 2; i++) {
        rk_profile *profile = read_bytes(buffer_span(&bytes),
                                         READ_WITH(.threads = 1 + 3 * i, .keep_call_sites = true));
        assert_true(rk_profile_total(profile) == 1636.0 * 2004008);
        outputs[i] = exported(profile, EXPORT_WITH(.format = RK_EXPORT_PPROF));
        rk_profile_free(profile);
    }
    assert_true(span_equal(buffer_span(&outputs[0]), buffer_span(&outputs[1])));
    buffer_free(&outputs[0]);
    buffer_free(&outputs[1]);
    buffer_free(&bytes);
}

TEST(a_header_may_have_more_fields_or_fewer)
{
    static const char *const headers[][2] = {
        {"kiln 2 41 [002] U     500.1:  7 cycles:", "kiln_2"},
        {"kiln 40/41 K     500.1:  7 cycles:", "kiln"},
        {"kiln 41 [002] 2024-05-17 09:30:01.250000 500.1:  7 cycles:", "kiln"},
        {"kiln [002] 500.1:  7 cycles:", "kiln"},
        {"kiln 500.1:  7 cycles:", "kiln"},
        {"kiln 41 [002]  7", "kiln"},
        {" 41 [002] 500.1:  7 cycles:", "[unnamed]"},
        {"41 500.1:  7", "[unnamed]"},
        {"12 41 500.1:  7 cycles:", "12"},
        {"v 1.5: 41 [002] 500.1:  7 cycles:", "v_1.5:"},
        {"#3 41 500.1:  7 cycles:", "#3"},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        char text[200];
        char expected[40];
        snprintf(text, sizeof text, "%s\n" FRAME("f"), headers[i][0]);
        snprintf(expected, sizeof expected, "%s;f 7\n", headers[i][1]);
        assert_reads_as(text, READ_WITH(.strict = true), expected);
    }
    assert_reads_as("    dd 1 2.5: 3 cycles:  40100 read+0x4\n", NULL, "dd;read 3\n");
}

TEST(what_perf_prints_between_samples_is_no_sample)
{
    const char *text =
        "# nrcpus online : 2\n#cpus 2\n" HEADER FRAME("f") " ilen: 3 insn: 48 89 e5\n" HEADER FRAME(
            "g") "\n|12       case 1 ... 9:\nPERF_RECORD_FINISHED_ROUND\n"
                 " 41 [0] 1.5: PERF_RECORD_MMAP2 40/41: [0x1(0x2) @ 0 00:00 0 0]: rw-p //anon\n";
    rk_profile *profile = read_text(text, NULL);
    assert_folded(profile, "kiln;f 7\nkiln;g 7\n");
    assert_null(rk_profile_note(profile, 0));
    rk_profile_free(profile);
}

TEST(a_list_of_changes_is_not_claimed)
{
    assert_refused("Version 1.5:\n  add a kiln (large)\n", NULL, RK_ERROR_NOT_PROFILE,
                   "not a profile");
}

TEST(a_clock_counts_nanoseconds_whatever_its_settings)
{
    rk_profile *profile = read_text("k 1 1.1: 10 cpu-clock/freq=99/u:\n" FRAME("a"), NULL);
    assert_string_equal(rk_profile_unit(profile), "nanoseconds");
    rk_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_go_and_names_stay_whole),
        cmocka_unit_test(arrows_split_only_between_functions),
        cmocka_unit_test(rust_is_decoded_unless_asked_not_to),
        cmocka_unit_test(a_process_name_is_all_before_the_id),
        cmocka_unit_test(samples_without_chains_or_frames_count),
        cmocka_unit_test(events_are_sample_types),
        cmocka_unit_test(source_lines_and_warnings_are_not_frames),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(a_header_may_have_more_fields_or_fewer),
        cmocka_unit_test(what_perf_prints_between_samples_is_no_sample),
        cmocka_unit_test(a_list_of_changes_is_not_claimed),
        cmocka_unit_test(a_clock_counts_nanoseconds_whatever_its_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
