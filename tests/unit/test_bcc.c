#include "support.h"

static void assert_weighed(const char *text, const char *unit, const char *expected)
{
    rk_profile *profile = read_text(text, READ_WITH(.strict = true));
    assert_string_equal(rk_profile_format(profile), "bcc");
    assert_string_equal(rk_profile_unit(profile), unit);
    assert_folded(profile, expected);
    rk_profile_free(profile);
}

TEST(addresses_offsets_modules_and_quotes_leave_the_names)
{
    assert_weighed("    ffffffff81000010 schedule+0x1f\n"
                   "    #1  0x00007f0000000010 read+0x10 (libc.so.6+0x1010)\n"
                   "    4005d0           mix(int, char)\n"
                   "    add one\n"
                   "    b'main'\n"
                   "    -                Web Content (7) (410)\n"
                   "        3\n",
                   "samples", "Web Content (7);main;add one;mix(int, char);read;schedule 3\n");
}

TEST(a_waker_lies_above_its_target)
{
    assert_weighed("Tracing blocked time (us) by kernel off-CPU and waker stack for 5 secs.\n\n"
                   "    waker:           swapper/0 0\n"
                   "    irq\n"
                   "    wake_up\n"
                   "    --               --\n"
                   "    schedule\n"
                   "    [Missed User Stack] -14\n"
                   "    target:          kiln 410\n"
                   "        90\n",
                   "microseconds",
                   "kiln;[Missed User Stack];schedule;--;wake_up;irq;swapper/0 90\n");
}

TEST(stackcount_counts_calls_with_or_without_a_process)
{
    const char *text = "Tracing 1 functions for \"submit_bio\"... Hit Ctrl-C to end.\n^C\n"
                       "  submit_bio\n  flush\n    2\n\n"
                       "  submit_bio\n    --\n  write\n    tar [15]\n    5\n\nDetaching...\n";
    assert_weighed(text, "calls", "flush;submit_bio 2\ntar;write;-;submit_bio 5\n");
}

TEST(only_the_last_report_of_leaks_counts)
{
    const char *text =
        "[11:16:33] Top 10 stacks with outstanding allocations:\n"
        "\t80 bytes in 5 allocations from stack\n\t\tmain+0x6d [kiln]\n"
        "[11:16:34] Top 10 stacks with outstanding allocations:\n"
        "\t160 bytes in 10 allocations from stack\n"
        "\t\t0x0000000000400010\tmix+0x6d [kiln]\n\t\t[unknown] [libc.so]\n"
        "\t8 bytes in 1 allocations from stack\n\t\t0 [<0000000000400010>] main+0x1\n";
    assert_weighed(text, "bytes", "[unknown];mix 160\nmain 8\n");
    assert_reads_as(text, READ_WITH(.sample_type = "allocations"), "[unknown];mix 10\nmain 1\n");
}

TEST(a_stack_without_its_count_and_lost_stacks_are_reported)
{
    rk_profile *profile = read_text("    main\n    -   kiln (1)\n        2\n\n    mix\n"
                                    "WARNING: 8 stack traces could not be displayed.\n",
                                    NULL);
    assert_folded(profile, "kiln;main 2\n");
    assert_noted(profile, "8 stack traces could not be displayed");
    assert_noted(profile, "a stack ends without its count");
    rk_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_offsets_modules_and_quotes_leave_the_names),
        cmocka_unit_test(a_waker_lies_above_its_target),
        cmocka_unit_test(stackcount_counts_calls_with_or_without_a_process),
        cmocka_unit_test(only_the_last_report_of_leaks_counts),
        cmocka_unit_test(a_stack_without_its_count_and_lost_stacks_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
