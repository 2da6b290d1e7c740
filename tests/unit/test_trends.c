/* Trends in made-up tables, whose causes are known. */
#include "support.h"

#include <rekindle/trends.h>

#include <math.h>

enum { FUNCTIONS = 40, MOST_RUNS = 400, EVERY_HOST = -1, ALL = -1, CALLER = -2 };

/* Multiplies a function, all of them, or what `caller` calls, on a range of nights. */
struct plant {
    int function;
    double factor;
    int host;
    int from;
    int until; /* 0 for no end. */
};

struct archive {
    int hosts;
    int nights;
    double load;           /* How much the whole of a run varies. */
    bool has_fixed_length; /* So that one function's growth squeezes the others. */
    double caller_part;    /* Of each of f0 to f3, that is under `caller`. */
    struct plant plants[3];
    uint64_t seed;

    rk_runs *runs;
    rk_trends *trends;
};

static double normal(uint64_t *seed)
{
    double sum = -6;
    for (int i = 0; i < 12; i++)
        sum += random_below(seed, 1000) / 999.0;
    return sum;
}

static double planted(const struct archive *archive, int function, int host, int night)
{
    double factor = 1;
    for (const struct plant *plant = archive->plants; plant->factor > 0; plant++)
        if (plant->function == function && (plant->host == EVERY_HOST || plant->host == host) &&
            night >= plant->from && (!plant->until || night < plant->until))
            factor *= plant->factor;
    return factor;
}

static double sampled(double expected, uint64_t *seed)
{
    return fmax(round(expected + sqrt(expected) * normal(seed)), 0);
}

/* About 4,000 samples. Function N has 1/(N + 2) as much as a first would, and wanders by 5%. */
static void add_run(struct archive *archive, int host, int night)
{
    double expected[FUNCTIONS][2];
    double sum = 0;
    for (int i = 0; i < FUNCTIONS; i++) {
        double weight = 1200.0 / (i + 2) * exp(0.05 * normal(&archive->seed)) *
                        planted(archive, i, host, night) * planted(archive, ALL, host, night);
        double part = i < 4 ? archive->caller_part : 0;
        expected[i][0] = weight * (1 - part);
        expected[i][1] = weight * part * planted(archive, CALLER, host, night);
        sum += expected[i][0] + expected[i][1];
    }
    double scale =
        (archive->has_fixed_length ? 4000 / sum : 1) * exp(archive->load * normal(&archive->seed));
    double own[FUNCTIONS];
    double whole = 0;
    double called = 0;
    for (int i = 0; i < FUNCTIONS; i++) {
        double under_caller = sampled(expected[i][1] * scale, &archive->seed);
        own[i] = sampled(expected[i][0] * scale, &archive->seed) + under_caller;
        whole += own[i];
        called += under_caller;
    }
    assert_ok(rk_runs_add_run(archive->runs, whole, whole, &error));
    assert_ok(rk_runs_add_function(archive->runs, "main", 0, whole, &error));
    assert_ok(rk_runs_add_function(archive->runs, "caller", 0, called, &error));
    assert_ok(rk_runs_add_function(archive->runs, "above_f5", 0, own[5], &error));
    for (int i = 0; i < FUNCTIONS; i++) {
        char name[16];
        snprintf(name, sizeof name, "f%d", i);
        assert_ok(rk_runs_add_function(archive->runs, name, own[i], own[i], &error));
    }
}

static void analyse(struct archive *archive)
{
    size_t series[MOST_RUNS];
    assert_ok(rk_runs_new(&archive->runs, &error));
    for (int run = 0; run < archive->hosts * archive->nights; run++) {
        series[run] = (size_t)(run % archive->hosts);
        add_run(archive, run % archive->hosts, run / archive->hosts);
    }
    assert_ok(rk_runs_match(archive->runs, &error));
    assert_ok(rk_trends_find(&archive->trends, archive->runs, series, NULL, &error));
}

/* "f2 up at 10 in 0 1;" for a change, and "f2 up in 1;" for an outlier. */
static void describe(struct buffer *text, const struct archive *archive, const rk_finding *finding,
                     bool is_change)
{
    size_t row = rk_finding_row(finding);
    buffer_printf(text, "%s %s",
                  row == RK_TRENDS_WHOLE ? "all" : rk_runs_function(archive->runs, row),
                  rk_finding_points(finding) > 0 ? "up" : "down");
    if (is_change)
        buffer_printf(text, " at %zu", rk_finding_first_run(finding) / (size_t)archive->hosts);
    buffer_add_text(text, " in");
    for (size_t i = 0; rk_finding_series(finding, RK_FINDING_AFTER, i) != SIZE_MAX; i++)
        buffer_printf(text, " %zu", rk_finding_series(finding, RK_FINDING_AFTER, i));
    buffer_add_char(text, ';');
}

/* Of so many archives like this one, at least `least` must give exactly those findings. */
static void assert_finds(struct archive archive, const char *expected, int least, int tries)
{
    int count = 0;
    struct buffer text = {0};
    struct buffer wrong = {0};
    for (int i = 0; i < tries; i++) {
        analyse(&archive);
        buffer_clear(&text);
        for (size_t n = 0; rk_trends_change(archive.trends, n); n++)
            describe(&text, &archive, rk_trends_change(archive.trends, n), true);
        for (size_t n = 0; rk_trends_outlier(archive.trends, n); n++)
            describe(&text, &archive, rk_trends_outlier(archive.trends, n), false);
        if (span_is(buffer_span(&text), expected))
            count++;
        else if (wrong.size < 200)
            buffer_printf(&wrong, " [%s]", buffer_text(&text));
        rk_trends_free(archive.trends);
        rk_runs_free(archive.runs);
    }
    print_message("'%s': %d of %d%s\n", expected, count, tries, buffer_text(&wrong));
    buffer_free(&text);
    buffer_free(&wrong);
    assert_in_range(count, least, tries);
}

#define ARCHIVE(host_count, night_count, ...)                                                      \
    ((struct archive){.hosts = (host_count), .nights = (night_count), .seed = 1, __VA_ARGS__})

TEST(noise_alone_is_rarely_a_finding)
{
    assert_finds(ARCHIVE(4, 30, .has_fixed_length = true), "", 294, 300);
    assert_finds(ARCHIVE(4, 6, .load = 0.3), "", 294, 300);
    assert_finds(ARCHIVE(1, 8, .load = 0.1), "", 294, 300);
    assert_finds(ARCHIVE(24, 1, .load = 0.3), "", 294, 300);
    assert_finds(ARCHIVE(1, 300, .load = 0.1), "", 48, 50);
}

TEST(a_step_is_found_once_without_its_callers_or_the_shares_that_it_squeezed)
{
    assert_finds(ARCHIVE(4, 30, .has_fixed_length = true, .plants = {{0, 4, EVERY_HOST, 12, 0}}),
                 "f0 up at 12 in 0 1 2 3;", 95, 100);
    assert_finds(ARCHIVE(4, 30, .plants = {{5, 0.5, EVERY_HOST, 20, 0}}),
                 "f5 down at 20 in 0 1 2 3;", 95, 100);
}

TEST(one_host_that_steps_is_a_change_and_no_outlier)
{
    assert_finds(ARCHIVE(4, 6, .load = 0.2, .plants = {{2, 2, 1, 3, 0}}), "f2 up at 3 in 1;", 90,
                 100);
}

TEST(a_short_series_is_enough_for_a_large_step)
{
    assert_finds(ARCHIVE(1, 8, .load = 0.2, .plants = {{1, 2, 0, 4, 0}}), "f1 up at 4 in 0;", 90,
                 100);
}

TEST(a_step_that_is_undone_is_two_changes_but_one_odd_run_is_none)
{
    assert_finds(ARCHIVE(1, 60, .plants = {{0, 3, 0, 20, 26}, {0, 1.25, 0, 26, 0}}),
                 "f0 up at 20 in 0;f0 down at 26 in 0;", 90, 100);
    assert_finds(ARCHIVE(3, 20, .plants = {{0, 3, 0, 9, 10}}), "", 95, 100);
}

TEST(steps_on_different_nights_stay_apart)
{
    assert_finds(ARCHIVE(3, 30, .plants = {{0, 3, 0, 8, 0}, {0, 2, 2, 20, 0}}),
                 "f0 up at 8 in 0;f0 up at 20 in 2;", 95, 100);
}

TEST(two_causes_on_one_night_are_both_found)
{
    assert_finds(ARCHIVE(2, 20, .plants = {{0, 2, EVERY_HOST, 10, 0}, {5, 2, EVERY_HOST, 10, 0}}),
                 "f0 up at 10 in 0 1;f5 up at 10 in 0 1;", 95, 100);
}

TEST(a_caller_that_makes_more_calls_is_blamed)
{
    assert_finds(ARCHIVE(2, 20, .caller_part = 0.1, .plants = {{CALLER, 6, EVERY_HOST, 10, 0}}),
                 "caller up at 10 in 0 1;", 95, 100);
    assert_finds(ARCHIVE(2, 20, .caller_part = 1, .plants = {{CALLER, 2, EVERY_HOST, 10, 0}}),
                 "caller up at 10 in 0 1;", 95, 100);
    assert_finds(ARCHIVE(2, 20, .caller_part = 0.5, .plants = {{0, 2, EVERY_HOST, 10, 0}}),
                 "f0 up at 10 in 0 1;", 95, 100);
}

TEST(a_small_step_shows_in_many_short_series_together)
{
    assert_finds(ARCHIVE(8, 6, .plants = {{1, 1.25, EVERY_HOST, 4, 0}}),
                 "f1 up at 4 in 0 1 2 3 4 5 6 7;", 80, 100);
}

TEST(a_program_that_is_slower_all_over_is_one_change)
{
    assert_finds(ARCHIVE(2, 20, .load = 0.05, .plants = {{ALL, 2, EVERY_HOST, 7, 0}}),
                 "all up at 7 in 0 1;", 95, 100);
}

TEST(an_outlier_is_found_with_many_runs_or_with_one)
{
    assert_finds(ARCHIVE(4, 30, .has_fixed_length = true, .plants = {{5, 3, 2, 0, 0}}),
                 "f5 up in 2;", 95, 100);
    assert_finds(ARCHIVE(24, 1, .load = 0.3, .plants = {{1, 3, 7, 0, 0}}), "f1 up in 7;", 95, 100);
    assert_finds(ARCHIVE(4, 10, .plants = {{ALL, 3, 2, 0, 0}}), "", 95, 100);
    assert_finds(ARCHIVE(2, 10, .plants = {{1, 3, 1, 0, 0}}), "", 95, 100);
}

TEST(a_finding_gives_its_weights_and_its_runs)
{
    struct archive archive = ARCHIVE(2, 10, .plants = {{0, 2, 1, 6, 0}});
    analyse(&archive);
    const rk_finding *change = rk_trends_change(archive.trends, 0);
    assert_false(rk_finding_is_total(change));
    assert_in_range((int)rk_finding_weight(change, RK_FINDING_BEFORE), 550, 650);
    assert_in_range((int)rk_finding_weight(change, RK_FINDING_AFTER), 1100, 1300);
    assert_in_range((int)(100 * rk_finding_share(change, RK_FINDING_BEFORE)), 13, 16);
    assert_int_equal(rk_finding_run(change, RK_FINDING_BEFORE, 0, 0), 11);
    assert_int_equal(rk_finding_run(change, RK_FINDING_AFTER, 0, 3), 19);
    assert_int_equal(rk_finding_run(change, RK_FINDING_AFTER, 0, 4), SIZE_MAX);
    assert_string_equal(rk_runs_function(archive.runs, rk_trends_row(archive.trends, 0)), "f0");
    rk_trends_free(archive.trends);
    rk_runs_free(archive.runs);
}

TEST(bad_arguments_are_refused_and_an_empty_table_has_no_findings)
{
    rk_runs *runs = NULL;
    rk_trends *trends = NULL;
    assert_ok(rk_runs_new(&runs, &error));
    assert_ok(rk_trends_find(&trends, runs, NULL, NULL, &error));
    assert_null(rk_trends_change(trends, 0));
    rk_trends_free(trends);
    for (int i = 0; i < 2; i++)
        assert_ok(rk_runs_add_run(runs, 1, 1, &error));
    assert_int_equal(rk_trends_find(&trends, runs, (size_t[]){0, 2}, NULL, NULL),
                     RK_ERROR_ARGUMENT);
    assert_int_equal(rk_trends_find(&trends, runs, NULL, (double[]){2, 1}, NULL),
                     RK_ERROR_ARGUMENT);
    assert_ok(rk_runs_add_function(runs, "f", 1, 1, &error));
    assert_int_equal(rk_trends_find(&trends, runs, NULL, NULL, NULL), RK_ERROR_ARGUMENT);
    assert_null(trends);
    rk_runs_free(runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(noise_alone_is_rarely_a_finding),
        cmocka_unit_test(a_step_is_found_once_without_its_callers_or_the_shares_that_it_squeezed),
        cmocka_unit_test(one_host_that_steps_is_a_change_and_no_outlier),
        cmocka_unit_test(a_short_series_is_enough_for_a_large_step),
        cmocka_unit_test(a_step_that_is_undone_is_two_changes_but_one_odd_run_is_none),
        cmocka_unit_test(steps_on_different_nights_stay_apart),
        cmocka_unit_test(two_causes_on_one_night_are_both_found),
        cmocka_unit_test(a_caller_that_makes_more_calls_is_blamed),
        cmocka_unit_test(a_small_step_shows_in_many_short_series_together),
        cmocka_unit_test(a_program_that_is_slower_all_over_is_one_change),
        cmocka_unit_test(an_outlier_is_found_with_many_runs_or_with_one),
        cmocka_unit_test(a_finding_gives_its_weights_and_its_runs),
        cmocka_unit_test(bad_arguments_are_refused_and_an_empty_table_has_no_findings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
