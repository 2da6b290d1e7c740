/* The table of runs, and putting profiles together. */
#include "support.h"

#include "model/profile.h"
#include "report/statistics.h"

#include <rekindle/runs.h>

static rk_runs *table_of(const char *first, const char *second)
{
    rk_runs *runs = NULL;
    assert_ok(rk_runs_new(&runs, &error));
    for (const char *const *text = LIST(first, second); *text; text++) {
        rk_profile *profile = read_text(*text, NULL);
        assert_ok(rk_runs_add_profile(runs, profile, &error));
        rk_profile_free(profile);
    }
    assert_ok(rk_runs_match(runs, &error));
    return runs;
}

static void assert_totals(const rk_runs *runs, const char *name, double first, double second)
{
    size_t row = 0;
    while (rk_runs_function(runs, row) && strcmp(rk_runs_function(runs, row), name) != 0)
        row++;
    double totals[2];
    rk_runs_weights(runs, row, NULL, totals);
    if (totals[0] != first || totals[1] != second)
        fail_msg("%s has %g and %g", name, totals[0], totals[1]);
}

TEST(a_function_keeps_its_row_across_builds)
{
    static const char *const names[][3] = {
        {"K.fire_[j]", "K.fire_[i]", "K.fire"},
        {"sort.isra.0", "sort.constprop.3.cold", "sort"},
        {"f(int) [clone .part.1]", "f(int)", "f(int)"},
        {"A$$Lambda$12/0x0000000800c0.run", "A$$Lambda/0x00007f11.run", "A$$Lambda.run"},
        {"A.lambda$main$0", "A.lambda$main$3", "A.lambda$main$3"},
        {"f()::{lambda()#1}::operator()", "f()::{lambda()#2}::operator()", NULL},
        {"main.run.func1", "main.run.func2", NULL},
        {"JS:~f /a.js:3:10", "JS:*f /a.js:7:10", "JS:f /a.js:7:10"},
        {"work (a.py:3)", "work (a.py:9)", "work (a.py)"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char texts[2][100];
        for (size_t run = 0; run < 2; run++)
            snprintf(texts[run], sizeof texts[run], "m;%s %zu\n", names[i][run], 5 + run);
        rk_runs *runs = table_of(texts[0], texts[1]);
        assert_totals(runs, names[i][2] ? names[i][2] : names[i][1], 5, 6);
        rk_runs_free(runs);
    }
}

TEST(other_names_stay_apart_and_nested_spellings_count_once)
{
    rk_runs *runs = table_of("sha1 1\nf;f.part.0 2\ncopy_[k] 3\n", "sha256 1\nf 2\ncopy 3\n");
    assert_totals(runs, "sha1", 1, 0);
    assert_totals(runs, "copy", 0, 3);
    assert_totals(runs, "f", 2, 2);
    rk_runs_free(runs);
}

TEST(closures_are_followed_when_they_move_and_only_then)
{
    rk_runs *runs = table_of("c a.js:3 50\nc a.js:4 40\n", "c a.js:4 50\nc a.js:5 80\n");
    assert_totals(runs, "c a.js:4", 50, 50);
    assert_totals(runs, "c a.js:5", 40, 80);
    rk_runs_free(runs);
    runs = table_of("c a.js:3 1\nc a.js:9 50\n", "c a.js:3 50\nc a.js:9 1\nc a.js:20 2\n");
    assert_totals(runs, "c a.js:3", 1, 50);
    rk_runs_free(runs);
}

TEST(a_profile_can_be_merged_and_compared_with_itself)
{
    rk_profile *profile = read_text("a;b 1\na;c 2\n", NULL);
    assert_ok(rk_profile_merge(profile, profile, &error));
    assert_folded(profile, "a;b 2\na;c 4\n");
    assert_ok(rk_profile_compare(profile, profile, &error));
    assert_folded(profile, "a;b 2 2\na;c 4 4\n");
    rk_profile_free(profile);
}

TEST(units_convert_and_types_neither_mix_nor_gain_zeros)
{
    rk_profile *sum = read_text("samples/count cpu/milliseconds\na 1 2\n", NULL);
    rk_profile *finer = read_text("time/nanoseconds\na 500\n", NULL);
    rk_profile *other = read_text("delay/nanoseconds\na 500\n", NULL);
    assert_ok(rk_profile_merge(sum, finer, &error));
    assert_true(rk_profile_total(sum) == 2000500);
    assert_int_equal(sum->columns.count, 1);
    assert_noted(sum, "'samples'");
    assert_int_equal(rk_profile_merge(sum, other, NULL), RK_ERROR_DATA);
    rk_profile_free(sum);
    rk_profile_free(finer);
    rk_profile_free(other);
}

TEST(runs_in_different_units_are_one_differential_with_shares_from_0_to_1)
{
    rk_profile *after = read_text("cpu/seconds\na 0.001\nb 0.009\n", NULL);
    rk_profile *before = read_text("cpu/milliseconds\na 9\nb 1\n", NULL);
    rk_profile *again = read_text("cpu/microseconds\na 9000\nb 1000\n", NULL);
    assert_ok(rk_profile_compare(after, before, &error));
    assert_ok(rk_profile_add_run(after, again, true, &error));
    assert_folded(after, "a 18000 1000\nb 2000 9000\n");

    rk_report *report = NULL;
    double figure = 0;
    assert_ok(rk_report_build(&report, after, NULL, &error));
    assert_string_equal(rk_report_function(report, 1, &figure), "a");
    assert_float_equal(figure, 0.1, 1e-6);
    assert_string_equal(rk_report_change(report, 0, &figure), "b");
    assert_float_equal(figure, 80, 1e-6);
    rk_report_free(report);
    rk_profile_free(after);
    rk_profile_free(before);
    rk_profile_free(again);
}

TEST(a_picture_learns_that_untouched_code_has_not_changed)
{
    rk_profile *before = read_text("m;a 5000\nm;b 3000\nm;c 2000\n", NULL);
    rk_profile *after = read_text("m;a 5050\nm;b 2950\nm;c 8000\n", NULL);
    rk_report *report = NULL;
    assert_ok(rk_profile_compare(after, before, &error));
    assert_ok(rk_report_build(&report, after, NULL, &error));
    assert_ok(rk_report_annotate(report, after, &error));
    struct verdict verdict = after->comparison.verdict;
    assert_float_equal(verdict.baseline_factor, 1, 1e-6);
    assert_true(change_is_noise(verdict.noise, 5000, 5050));
    assert_false(change_is_noise(verdict.noise, 2000, 8000));
    rk_report_free(report);
    rk_profile_free(after);
    rk_profile_free(before);
}

TEST(students_t_agrees_with_its_tables)
{
    assert_float_equal(student_quantile(0.025, 1), 12.706, 1e-3);
    assert_float_equal(student_quantile(0.025, 8), 2.306, 1e-3);
    assert_float_equal(student_quantile(0.001, 5), 5.893, 1e-3);
    assert_float_equal(student_quantile(0.025, INFINITY), 1.960, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_keeps_its_row_across_builds),
        cmocka_unit_test(other_names_stay_apart_and_nested_spellings_count_once),
        cmocka_unit_test(closures_are_followed_when_they_move_and_only_then),
        cmocka_unit_test(a_profile_can_be_merged_and_compared_with_itself),
        cmocka_unit_test(units_convert_and_types_neither_mix_nor_gain_zeros),
        cmocka_unit_test(runs_in_different_units_are_one_differential_with_shares_from_0_to_1),
        cmocka_unit_test(a_picture_learns_that_untouched_code_has_not_changed),
        cmocka_unit_test(students_t_agrees_with_its_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
