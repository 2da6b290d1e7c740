#include "json_support.h"

#include "model/profile.h"

#define HEADER "Weight\tSelf Weight\t\tSymbol Name\n"
#define ROW(weight, self, name) weight "  50.0%\t" self "\t \t" name "\n"
#define BYTES_HEADER "Bytes Used\tCount\t\tSymbol Name\n"
#define OPTIONS(...) READ_WITH(.reader_options = LIST(__VA_ARGS__))

static const char INVERTED[] = HEADER "1.00 s  100.0%\t0 s\t \tkiln (41)\n"
                                      "1.00 s  100.0%\t0 s\t \t Main Thread  0x1a2b\n"
                                      "600.00 ms  60.0%\t600.00 ms\t \t  fire\n"
                                      "450.00 ms  45.0%\t0 s\t \t   bake\n"
                                      "450.00 ms  45.0%\t0 s\t \t    main\n"
                                      "400.00 ms  40.0%\t400.00 ms\t \t  main\n";

/* With NULL for the note, there must be none. */
static void assert_read(const char *text, const rk_collapse_options *options, const char *expected,
                        const char *note)
{
    rk_profile *profile = read_text(text, options);
    assert_folded(profile, expected);
    if (note)
        assert_noted(profile, note);
    else
        assert_null(rk_profile_note(profile, 0));
    rk_profile_free(profile);
}

static void assert_weighs(const char *cell, const char *expected, const char *unit)
{
    struct buffer text = {0};
    buffer_printf(&text, HEADER "%s  100.0%%\t%s\t \tf\n", cell, cell);
    rk_profile *profile = read_text(buffer_text(&text), NULL);
    assert_folded(profile, expected);
    assert_string_equal(rk_profile_unit(profile), unit);
    rk_profile_free(profile);
    buffer_free(&text);
}

TEST(every_layout_reads_alike)
{
    const char *const texts[] = {
        HEADER ROW("9.00 ms", "2.00 ms", "main") ROW("7.00 ms", "7.00 ms", " f(a, b)") "\n\n",
        "Running Time\tSelf (ms)\t\tSymbol Name\n9.0ms  99.9%\t2\t \tmain\n"
        "7.0ms  77.7%\t7\t \t f(a, b)\n",
        "Weight\tSelf Weight\tSymbol Names\n9.00 ms  100.0%\t2.00 ms\t   main\n"
        "7.00 ms \u2007\u20070.0%\t7.00 ms\t    f(a, b)",
        "Running Time,Self,,Symbol Name\n9.0ms  99.9%,2, ,main\n7.0ms  77.7%,7, , f(a, b)\n",
        "Self Weight\tWeight\tSymbol Name\tLibrary\n2 ms\t9 ms\tmain\tkiln\n"
        "7 ms\t7 ms\t f(a, b)\tkiln\n",
        "Gewicht\tEigengewicht\t\tSymbolname\n9,00\u00a0ms  100,0\u00a0%\t2,00 ms\t \tmain\n"
        "7,00 ms  77,8 %\t7,00 ms\t \t f(a, b)\n",
        "$ pbpaste\n\n" HEADER
        "\n" ROW("9 ms", "2 ms", "main  ") " \t\n" ROW("7 ms", "7 ms", "\u00a0f(a, b)"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_read(texts[i], NULL, "main 2\nmain;f(a, b) 7\n", NULL);
}

TEST(every_unit_is_converted)
{
    assert_weighs("1.50 min", "f 90000\n", "milliseconds");
    assert_weighs("4.93 s", "f 4930\n", "milliseconds");
    assert_weighs("250.50 \u00b5s", "f 0.2505\n", "milliseconds");
    assert_weighs("250.50 \u03bcs", "f 0.2505\n", "milliseconds");
    assert_weighs("42 ns", "f 0.000042\n", "milliseconds");
    assert_weighs("532 cycles", "f 532\n", "cycles");
    assert_weighs("1.34 Kc", "f 1340\n", "cycles");
    assert_weighs("404.75 Mc", "f 404750000\n", "cycles");
    assert_weighs("96.08 Gc", "f 96080000000\n", "cycles");
    assert_weighs("96 Bytes", "f 96\n", "bytes");
    assert_weighs("1.50 KB", "f 1536\n", "bytes");
    assert_weighs("2.00 MiB", "f 2097152\n", "bytes");
    assert_weighs("1.00 GB", "f 1073741824\n", "bytes");
}

TEST(numbers_follow_any_locale)
{
    const char *const cells[] = {"1234,5 ms", "1.234,50 ms", "1,234.50 ms", "1\u202f234,50 ms",
                                 "1'234.5ms"};
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        assert_weighs(cells[i], "f 1234.5\n", "milliseconds");
    assert_weighs("1.016 Bytes", "f 1016\n", "bytes");
    assert_weighs("0,125 s", "f 125\n", "milliseconds");
}

TEST(a_regular_tree_uses_self_and_says_when_that_falls_short)
{
    assert_read(HEADER ROW("1.00 s", "3.00 ms", "a") ROW("1.00 s", "1.00 s", " b"), NULL,
                "a 3\na;b 1000\n", NULL);
    assert_read(HEADER ROW("2 Mc", "-", "a") ROW("2 Mc", "2 Mc", " b"), NULL, "a;b 2000000\n",
                NULL);
    assert_read(HEADER ROW("2.00 s", "5.00 ms", "a") ROW("900.00 ms", "0 s", " b"), NULL, "a 5\n",
                "account for 5 ms of 2 s");
}

TEST(allocations_are_weighed_by_subtraction)
{
    const char *text = BYTES_HEADER ROW("  3.00 KB", "1,010", "main") ROW("1.00 KB", "4", " f");
    assert_read(text, NULL, "main 2048\nmain;f 1024\n", NULL);
    assert_read(text, READ_WITH(.sample_type = "allocations"), "main 1006\nmain;f 4\n", NULL);
    assert_read(text + strlen(BYTES_HEADER), NULL, "main 2048\nmain;f 1024\n", NULL);
}

TEST(an_inverted_tree_is_turned_below_its_process_and_thread)
{
    assert_read(INVERTED, NULL,
                "kiln (41);Main Thread  0x1a2b;fire 150\nkiln (41);Main Thread  0x1a2b;main 400\n"
                "kiln (41);Main Thread  0x1a2b;main;bake;fire 450\n",
                NULL);
    rk_profile *profile = read_text(INVERTED, NULL);
    for (size_t i = 0; i < profile->samples.count; i++)
        assert_int_equal(profile->samples.at[i].context, 2);
    rk_profile_free(profile);
}

TEST(any_row_above_the_sampled_functions_stays_at_the_root)
{
    assert_read(HEADER ROW("8 ms", "0 s", "Running") ROW("8 ms", "8 ms", " fire")
                    ROW("8 ms", "0 s", "  main"),
                NULL, "Running;main;fire 8\n", NULL);
    assert_read(HEADER ROW("8 ms", "8 ms", "fire 0x10") ROW("8 ms", "0 s", " main"), NULL,
                "main;fire 0x10 8\n", NULL);
}

TEST(processes_and_threads_are_known_by_name)
{
    const struct {
        const char *name;
        int context;
    } cases[] = {{"kiln (41)", 1},       {"<Unnamed Thread> 0x155005", 1},
                 {"worker (0x1f)", 1},   {"Main Thread 0x1f (kiln, pid: 41)", 1},
                 {"0x10a3f0", 0},        {"0x10a3f0 (dyld + 0x33)", 0},
                 {"operator() (int)", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer text = {0};
        buffer_printf(&text, HEADER "8 ms\t0 s\t \t%s\n8 ms\t8 ms\t \t f\n", cases[i].name);
        rk_profile *profile = read_text(buffer_text(&text), NULL);
        assert_int_equal(profile->samples.at[0].context, cases[i].context);
        rk_profile_free(profile);
        buffer_free(&text);
    }
}

static void assert_remainder(const char *weight, const char *expected)
{
    struct buffer text = {0};
    buffer_printf(&text, HEADER "%s\t%s\t \tf\n504.00 ms\t0 s\t \t a\n502.00 ms\t0 s\t \t b\n",
                  weight, weight);
    assert_read(buffer_text(&text), NULL, expected, NULL);
    buffer_free(&text);
}

TEST(a_remainder_within_rounding_is_zero_and_none_is_negative)
{
    assert_remainder("1.00 s", "a;f 504\nb;f 502\n");
    assert_remainder("1.01 s", "a;f 504\nb;f 502\n");
    assert_remainder("1.02 s", "a;f 504\nb;f 502\nf 14\n");
    assert_remainder("1006.01 ms", "a;f 504\nb;f 502\n");
    assert_remainder("1006.02 ms", "a;f 504\nb;f 502\nf 0.02\n");
}

TEST(a_doubtful_tree_says_which_reading_was_taken)
{
    assert_read(HEADER ROW("8 ms", "0 s", "a") ROW("8 ms", "0 s", " b"), NULL, "b;a 8\n",
                "read as an inverted call tree, since no row has a Self weight");
    assert_read(HEADER ROW("2.00 s", "2.00 s", "a") ROW("1.00 ms", "0 s", " b"), NULL,
                "a 1999\nb;a 1\n", "read as an inverted call tree");
    assert_read(HEADER ROW("9.0 ms", "9.0 ms", "a") ROW("9.0 ms", "0 s", " b")
                    ROW("5.0 ms", "1.0 ms", "c") ROW("4.0 ms", "4.0 ms", " d"),
                NULL, "a 9\nc 1\nc;d 4\n", "read as a regular call tree");
    assert_read(BYTES_HEADER ROW("1 KB", "1", "a") ROW("1 KB", "1", " b"), NULL, "a;b 1024\n",
                "--from instruments-inverted");
    assert_read(BYTES_HEADER ROW("1 KB", "1", "malloc") ROW("1 KB", "1", " main"), NULL,
                "main;malloc 1024\n", "read as an inverted call tree");
}

TEST(options_force_a_reading)
{
    const char *chain =
        HEADER ROW("8 ms", "0 s", "kiln (41)") ROW("8 ms", "0 s", " a") ROW("8 ms", "8 ms", "  b");
    assert_read(chain, NULL, "kiln (41);a;b 8\n", NULL);
    assert_read(chain, OPTIONS("inverted=yes"), "kiln (41);b;a 8\n", NULL);
    assert_read(chain, OPTIONS("as-exported"), "kiln (41);a;b 8\n", NULL);
    assert_read(INVERTED, OPTIONS("inverted=no"),
                "kiln (41);Main Thread  0x1a2b;fire 600\nkiln (41);Main Thread  0x1a2b;main 400\n",
                NULL);
    assert_read(INVERTED, OPTIONS("inverted=yes", "as-exported"),
                "kiln (41);Main Thread  0x1a2b;fire 150\n"
                "kiln (41);Main Thread  0x1a2b;fire;bake;main 450\n"
                "kiln (41);Main Thread  0x1a2b;main 400\n",
                NULL);
    assert_refused(chain, OPTIONS("inverted=maybe"), RK_ERROR_ARGUMENT, "yes or no");
}

TEST(a_cut_inverted_copy_keeps_its_total)
{
    assert_read(HEADER ROW("20.0 ms", "0 s", "kiln (41)") ROW("8.0 ms", "8.0 ms", " f")
                    ROW("8.0 ms", "0 s", "  g"),
                NULL, "kiln (41) 12\nkiln (41);g;f 8\n", "may be cut");
}

TEST(a_damaged_row_is_skipped_with_those_below_it)
{
    assert_read(HEADER ROW("9 ms", "1 ms", "a") ROW("2 ms", "2 ms", " b") ROW("6 qs", "0 s", " c")
                    ROW("6 ms", "6 ms", "  d"),
                NULL, "a 1\na;b 2\n",
                "line 4: the weight '6 qs  50.0%' is not a number in a known unit; skipped it and "
                "1 more");
    assert_read(HEADER ROW("1 ms", "1 ms", "a") ROW("2 Kc", "2 Kc", "b"), NULL, "a 1\n",
                "of another kind");
    assert_read(HEADER ROW("2 ms", "1 ms", "a") ROW("1 ms", "1 ms", "  b"), NULL, "a 1\n",
                "line 3: no row above 'b'");
    assert_read(HEADER ROW("1 ms", "1 ms", "a") "1 ms\t1", NULL, "a 1\n", "has no symbol name");
}

TEST(copies_pasted_together_each_have_their_own_top)
{
    assert_read(HEADER ROW("1 ms", "1 ms", "a") HEADER ROW("2 ms", "2 ms", " b;c"), NULL,
                "a 1\nb:c 2\n", NULL);
}

TEST(unusable_copies_are_explained)
{
    assert_refused("Weight  Self Weight     Symbol Name\n9.00 ms  100.0%  9.00 ms    main\n", NULL,
                   RK_ERROR_DATA, "tabs of this Instruments copy have become spaces");
    assert_refused("a;b 1\n", READ_WITH(.format = "instruments"), RK_ERROR_DATA, "Deep Copy");
    assert_refused("Weight and Self Weight come before the Symbol Name, as a rule.\n", NULL,
                   RK_ERROR_NOT_PROFILE, "not a profile");
}

TEST(the_header_and_the_rows_may_be_indented_differently)
{
    const char *expected = "a 2\na;b 3\n";
    assert_reads_as(
        " \t Weight\tSelf Weight\t\tSymbol Name\n5 ms  100%\t2 ms\t \ta\n3 ms  60%\t3 ms\t \t b\n",
        READ_WITH(.strict = true), expected);
    assert_reads_as(
        "Weight\tSelf Weight\t\tSymbol Name\n\t5 ms  100%\t2 ms\t \ta\n\t3 ms  60%\t3 ms\t \t b\n",
        READ_WITH(.strict = true), expected);
    assert_reads_as(
        "\tWeight\tSelf Weight\tSymbol Names\n\t5 ms  100%\t2 ms\ta\n\t3 ms  60%\t3 ms\t b\n",
        READ_WITH(.strict = true), expected);
}

TEST(thread_rows_name_lanes)
{
    assert_threads("Weight\tSelf Weight\tSymbol Names\n5 ms  100%\t0 s\tkiln (41)\n"
                   "3 ms  60%\t0 s\t Main Thread  0x10\n3 ms  60%\t3 ms\t  a\n"
                   "2 ms  40%\t0 s\t io (0x11)\n2 ms  40%\t2 ms\t  a\n",
                   "-1/16 Main Thread\n-1/17 io\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_reads_alike),
        cmocka_unit_test(every_unit_is_converted),
        cmocka_unit_test(numbers_follow_any_locale),
        cmocka_unit_test(a_regular_tree_uses_self_and_says_when_that_falls_short),
        cmocka_unit_test(allocations_are_weighed_by_subtraction),
        cmocka_unit_test(an_inverted_tree_is_turned_below_its_process_and_thread),
        cmocka_unit_test(any_row_above_the_sampled_functions_stays_at_the_root),
        cmocka_unit_test(processes_and_threads_are_known_by_name),
        cmocka_unit_test(a_remainder_within_rounding_is_zero_and_none_is_negative),
        cmocka_unit_test(a_doubtful_tree_says_which_reading_was_taken),
        cmocka_unit_test(options_force_a_reading),
        cmocka_unit_test(a_cut_inverted_copy_keeps_its_total),
        cmocka_unit_test(a_damaged_row_is_skipped_with_those_below_it),
        cmocka_unit_test(copies_pasted_together_each_have_their_own_top),
        cmocka_unit_test(unusable_copies_are_explained),
        cmocka_unit_test(the_header_and_the_rows_may_be_indented_differently),
        cmocka_unit_test(thread_rows_name_lanes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
