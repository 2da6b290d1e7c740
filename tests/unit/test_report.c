#include "support.h"

#define REPORT_WITH(...) (&(rk_report_options){.version = 1, __VA_ARGS__})

enum { TRIALS = 100 };

static rk_report *compare(struct span before, struct span after, const rk_report_options *options)
{
    rk_profile *baseline = read_bytes(before, NULL);
    rk_profile *profile = read_bytes(after, NULL);
    rk_report *report = NULL;
    assert_ok(rk_profile_compare(profile, baseline, &error));
    assert_ok(rk_report_build(&report, profile, options, &error));
    rk_profile_free(baseline);
    rk_profile_free(profile);
    return report;
}

static size_t failures(const char *before, const char *after, const rk_report_options *options)
{
    rk_report *report = compare(span_of(before), span_of(after), options);
    size_t count = rk_report_failures(report);
    rk_report_free(report);
    return count;
}

TEST(recursion_counts_once)
{
    rk_profile *profile = read_text("m;f;g;f 6\nm;g 2\nother 2\n", NULL);
    rk_report *report = NULL;
    double share = 0;
    assert_ok(rk_report_build(&report, profile, REPORT_WITH(.by_total = true), &error));
    assert_string_equal(rk_report_function(report, 2, &share), "f");
    assert_true(share == 0.6);
    assert_null(rk_report_function(report, 4, NULL));
    rk_report_free(report);
    rk_profile_free(profile);
}

TEST(the_gate_goes_by_shares_weights_or_watched_totals)
{
    const char *before = "m;p;a 1000\nm;p;b 1000\nm;c 8000\n";
    const char *slower = "m;p;a 2000\nm;p;b 2000\nm;c 16000\n";
    const char *shifted = "m;p;a 1300\nm;p;b 1300\nm;c 7400\n";
    assert_int_equal(failures(before, slower, REPORT_WITH(.gate = 5)), 0);
    assert_int_equal(failures(before, slower, REPORT_WITH(.gate = 11, .absolute = true)), 1);
    assert_int_equal(failures(before, shifted, REPORT_WITH(.gate = 3)), 2);
    assert_int_equal(failures(before, shifted, REPORT_WITH(.gate = 5)), 0);
    assert_int_equal(failures(before, shifted, REPORT_WITH(.gate = 5, .watch = "^p$")), 1);
}

TEST(noise_is_allowed_for_only_where_weights_are_samples)
{
    assert_int_equal(failures("a 5\nb 5\n", "a 7\nb 3\n", REPORT_WITH(.gate = 5)), 0);
    assert_int_equal(
        failures("a 5\nb 5\n", "a 7\nb 3\n", REPORT_WITH(.gate = 5, .count_name = "ms")), 1);
    assert_int_equal(failures("a 5.5\nb 5\n", "a 7.5\nb 3\n", REPORT_WITH(.gate = 5)), 1);
}

/* Deals each sample to one of two halves, and returns how many the second got. */
static uint64_t deal(struct span lines, uint64_t seed, struct buffer *halves)
{
    uint64_t total = 0;
    while (lines.size) {
        struct span stack = span_take(&lines, '\n');
        uint64_t count = 0;
        uint64_t second = 0;
        span_to_unsigned(span_take_last_word(&stack), &count);
        for (uint64_t i = 0; i < count; i++)
            second += random_below(&seed, 2);
        stack = span_from(stack, span_find_last(stack, ";") + 1);
        buffer_printf(&halves[0], "%.*s %ju\n", (int)stack.size, stack.at,
                      (uintmax_t)(count - second));
        buffer_printf(&halves[1], "%.*s %ju\n", (int)stack.size, stack.at, (uintmax_t)second);
        total += second;
    }
    return total;
}

TEST(random_halves_pass_and_a_planted_regression_heads_the_report)
{
    struct buffer bytes = load_file("examples/profiles/webpack.folded.gz");
    rk_profile *profile = read_bytes(buffer_span(&bytes), NULL);
    struct buffer lines = exported(profile, NULL);
    int passes = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        struct buffer halves[2] = {{0}};
        uint64_t total = deal(buffer_span(&lines), seed, halves);
        passes +=
            !failures(buffer_text(&halves[0]), buffer_text(&halves[1]), REPORT_WITH(.gate = 1));

        buffer_printf(&halves[1], "planted %ju\n", (uintmax_t)(total * 5 / 95));
        rk_report *report =
            compare(buffer_span(&halves[0]), buffer_span(&halves[1]), REPORT_WITH(.gate = 1));
        assert_true(rk_report_failures(report) >= 1);
        assert_string_equal(rk_report_function(report, 0, NULL), "planted");
        rk_report_free(report);
        buffer_free(&halves[0]);
        buffer_free(&halves[1]);
    }
    print_message("%d of %d pairs of halves pass\n", passes, TRIALS);
    assert_true(passes >= 95);
    buffer_free(&lines);
    buffer_free(&bytes);
    rk_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recursion_counts_once),
        cmocka_unit_test(the_gate_goes_by_shares_weights_or_watched_totals),
        cmocka_unit_test(noise_is_allowed_for_only_where_weights_are_samples),
        cmocka_unit_test(random_halves_pass_and_a_planted_regression_heads_the_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
