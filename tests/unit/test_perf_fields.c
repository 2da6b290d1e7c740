/* What `perf script -F` can add to a sample, in the columns that perf gives it. */
#include "support.h"

#define HEADER "kiln 7 [001] 1.000001:          8 page-faults: "
#define DATA_ADDRESS "    7f0000001000 table+0x8 (/bin/kiln)"
#define DATA_SOURCE "      1e05080021 |OP N/A|LVL N/A or N/A|SNP N/A|TLB N/A|LCK N/A|BLK  N/A"
#define NUMBER "            1234"
#define FRAME "           401145 fire+0xc (/bin/kiln)"
#define CHAIN "\n\t            1145 fire+0xc (/bin/kiln)\n"

static const char *const FIELDS_BEFORE[] = {"",
                                            DATA_ADDRESS,
                                            DATA_SOURCE,
                                            (NUMBER NUMBER),
                                            "  call                  ",
                                            "fd=3 path (/etc/a) = 12"};

static const char *const FIELDS_AFTER[] = {"",
                                           " ABI:2    AX:0x7f    BX:0x35 ",
                                           " ABI:2    AX:0x7f  ilen: 3 insn: 48 89 e5",
                                           " 0x401000/0x401100/P/-/-/0 ",
                                           " bake+0x1(/bin/kiln)/fire+0x0(/bin/kiln)/P/-/-/0 ",
                                           "       1234abcde",
                                           "       1234abcde 4K 4K",
                                           "\t IPC: 0.50 (10/20) "};

TEST(no_field_is_taken_for_a_frame)
{
    for (size_t before = 0; before < COUNT_OF(FIELDS_BEFORE); before++) {
        for (size_t after = 0; after < COUNT_OF(FIELDS_AFTER) * 2; after++) {
            char text[512];
            snprintf(text, sizeof text, HEADER "%s%s%s\n", FIELDS_BEFORE[before],
                     after % 2 ? CHAIN : FRAME, FIELDS_AFTER[after / 2]);
            assert_reads_as(text, READ_WITH(.strict = true), "kiln;fire 8\n");
        }
    }
}

TEST(fields_may_be_left_out)
{
    assert_reads_as("kiln 7 [001]          8 cycles: " FRAME "\n", NULL, "kiln;fire 8\n");
    assert_reads_as("kiln 7 1.000001: " FRAME "\n", NULL, "kiln;fire 1\n");
    assert_reads_as(HEADER "           401145 fire ABI:2    AX:0x7f \n", NULL, "kiln;fire 8\n");
}

TEST(listed_instructions_and_metrics_are_not_frames_or_samples)
{
    assert_reads_as(HEADER CHAIN "\tfire+12:\n\t0000000000401145\tinsn: 48 89 e5\n\n"
                                 "kiln 7 [001] 1.000001: \tmetric:    0.50  insn per cycle\n",
                    READ_WITH(.strict = true), "kiln;fire 8\n");
}

TEST(a_module_loses_its_offset)
{
    assert_reads_as(
        HEADER
        "\n\t1145 [unknown] (/bin/kiln+0x1145)\n\t1150 [unknown] (/bin/kiln (deleted)+0x1150)\n",
        NULL, "kiln;[kiln];[kiln] 8\n");
}

TEST(a_tracepoint_is_counted_whatever_it_ends_in)
{
    assert_reads_as("  kiln 410 [005] 10.000001: raw_syscalls:sys_exit: NR 0 = 832\n"
                    "  kiln 410 [005] 10.000002: probe:vfs_read: (ffffffff81000000) count=12\n"
                    "  kiln 410 [005] 10.000003: raw_syscalls:sys_exit: NR 1 = 12\n",
                    NULL, "kiln 2\n");
}

TEST(every_kind_of_core_counts_one_event)
{
    assert_reads_as(
        "k 7 1.1: 1 armv8_cortex_a55/cycles/P: " CHAIN "k 7 1.2: 2 armv9_cortex_x2/cycles/P: " CHAIN
        "k 7 1.3: 4 cpu_lowpower/cycles/: " CHAIN "k 7 1.4: 8 apple_icestorm_pmu/cycles/u: " CHAIN
        "k 7 1.5: 16 uncore_imc_0/cycles/: " CHAIN,
        NULL, "k;fire 15\n");
}

TEST(a_source_line_follows_its_frame)
{
    const rk_collapse_options *options = READ_WITH(.reader_options = LIST("srcline"));
    assert_reads_as(HEADER "\n\t1145 glow+0xc\n  w.c:3 (inlined)" CHAIN
                           "  w.c:4\n ABI:2    AX:0x7f \n",
                    options, "kiln;fire:w.c:4;glow:w.c:3 8\n");
    assert_reads_as(HEADER FRAME "\n  w.c:4 ABI:2    AX:0x7f \n", options, "kiln;fire:w.c:4 8\n");
}

TEST(a_sample_that_stops_inside_a_frame_is_cut_off)
{
    const char *const ends[] = {"\t   ", "\t   11", "\t   1145 bake(int)",
                                "\t   1145 bake+0x1 (/bin/k"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        char text[512];
        snprintf(text, sizeof text, HEADER CHAIN "\n" HEADER CHAIN "%s", ends[i]);
        rk_profile *profile = read_text(text, NULL);
        assert_folded(profile, "kiln;fire 8\n");
        assert_noted(profile, "line 6: the input ends inside a sample");
        assert_true(rk_profile_is_cut_off(profile));
        rk_profile_free(profile);
    }
}

TEST(a_lambda_keeps_its_own_name)
{
    const char *text = HEADER
        "\n\t1 order(std::vector<int>&)::{lambda(int, int)#1}::operator()(int, int) const+0x1 (/k)"
        "\n\t2 Tray::fill(void (*)(int)) const::Local::run()+0x1 (/k)"
        "\n\t3 std::sort(std::less<int>)+0x1 (/k)\n";
    assert_reads_as(
        text, NULL,
        "kiln;std::sort;Tray::fill::Local::run;order::{lambda(int, int)#1}::operator() 8\n");
    assert_reads_as(text, READ_WITH(.reader_options = LIST("merge-lambdas")),
                    "kiln;std::sort;Tray::fill;order 8\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_field_is_taken_for_a_frame),
        cmocka_unit_test(fields_may_be_left_out),
        cmocka_unit_test(listed_instructions_and_metrics_are_not_frames_or_samples),
        cmocka_unit_test(a_module_loses_its_offset),
        cmocka_unit_test(a_tracepoint_is_counted_whatever_it_ends_in),
        cmocka_unit_test(every_kind_of_core_counts_one_event),
        cmocka_unit_test(a_source_line_follows_its_frame),
        cmocka_unit_test(a_sample_that_stops_inside_a_frame_is_cut_off),
        cmocka_unit_test(a_lambda_keeps_its_own_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
