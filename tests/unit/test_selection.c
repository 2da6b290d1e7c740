/* Selecting by time and by thread. */
#include "support.h"

#include "model/profile.h"

enum { THREADS = 3, SEEDS = 150 };

static const char *const THREAD_NAMES[THREADS] = {"main", "worker", "worker"};

/* Odd seeds give instants, and even ones give spans. Some stacks have lost their roots. */
static rk_profile *random_recording(uint64_t seed, bool is_chart)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    rk_builder *builder = NULL;
    rk_profile *profile = NULL;
    uint64_t random = seed;
    int64_t now[THREADS] = {0};
    assert_ok(rk_builder_new(
        &builder, "input",
        READ_WITH(.keep_times = true, .keep_order = is_chart, .keep_evidence = true), &error));
    rk_builder_add_sample_type(builder, "time", "microseconds", 0);
    rk_builder_add_sample_type(builder, "samples", "count", 0);
    for (uint32_t i = 0; i < 60; i++) {
        uint32_t thread = i < THREADS ? i : random_below(&random, THREADS);
        int64_t length = 1 + random_below(&random, 9);
        size_t first = random_below(&random, 4) == 0;
        if (first)
            rk_builder_push_truncation(builder);
        for (size_t depth = first; depth < 6 + (size_t)length % 3; depth++)
            rk_builder_push_frame(builder, names[depth], NULL, 0, NULL, 0);
        rk_builder_set_thread(builder, THREAD_NAMES[thread], 7, 10 + thread);
        rk_builder_set_time(builder, 5000000 + now[thread] * 1000, seed % 2 ? 0 : length * 1000);
        now[thread] += length + random_below(&random, 2) * random_below(&random, 40);
        assert_ok(rk_builder_add_sample(builder, (int64_t[]){length, 1}, 2, &error));
    }
    assert_ok(rk_builder_finish(&profile, builder, &error));
    assert_ok(rk_guess(profile, NULL, &error));
    return profile;
}

/* Adds up both sample types of a selection, in billionths. */
static void add_selected(int64_t *sums, uint64_t seed, const rk_filter_options *options)
{
    rk_profile *profile = random_recording(seed, seed % 3 == 0);
    rk_status status = rk_filter(profile, options, NULL);
    assert_true(status == RK_OK || status == RK_ERROR_EMPTY);
    for (size_t type = 0; status == RK_OK && type < 2; type++) {
        const struct column *column = &profile->columns.at[type];
        int64_t digits = 0;
        assert_true(decimal_at_scale(column_decimal(column, column_total(column)), 9, &digits));
        sums[type] += digits;
    }
    rk_profile_free(profile);
}

TEST(ranges_that_tile_a_recording_add_up_to_it)
{
    const char *const *tilings[] = {LIST("..33%", "33%..66.7%", "66.7%.."),
                                    LIST("0%..50%", "50%..100%"),
                                    LIST("..40us", "40us..0.1005ms", "0.0001005..90%", "90%..2m")};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        int64_t whole[2] = {0};
        add_selected(whole, seed, NULL);
        for (size_t i = 0; i < COUNT_OF(tilings); i++) {
            int64_t parts[2] = {0};
            for (const char *const *range = tilings[i]; *range; range++)
                add_selected(parts, seed, FILTER_WITH(.time = *range));
            assert_memory_equal(parts, whole, sizeof whole);
        }
    }
}

TEST(all_threads_add_up_to_the_recording)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        int64_t whole[2] = {0};
        int64_t parts[2] = {0};
        add_selected(whole, seed, NULL);
        add_selected(parts, seed, FILTER_WITH(.threads = LIST("^main$", "^11$")));
        add_selected(parts, seed, FILTER_WITH(.threads = LIST("12")));
        assert_memory_equal(parts, whole, sizeof whole);
    }
}

static void add_up_lanes(const rk_profile *profile, int64_t *weights)
{
    int64_t ends[THREADS] = {0};
    size_t thread = 0;
    size_t sample = 0;
    size_t continues = 0;
    int64_t start = 0;
    int64_t length = 0;
    for (size_t i = 0; rk_step(profile, i, &sample, &thread, &start, &length, &continues); i++) {
        assert_string_equal(rk_thread(profile, thread, NULL, NULL), THREAD_NAMES[thread]);
        assert_true(start >= ends[thread]);
        assert_true(continues <= stacks_depth(&profile->stacks, rk_sample_stack(profile, sample)));
        assert_true(weights[thread] || !continues);
        ends[thread] = start + length;
        weights[thread] += rk_step_value(profile, i, 0);
    }
}

TEST(lanes_survive_repair_and_every_filter)
{
    const rk_filter_options *filters[] = {
        FILTER_WITH(.focus = LIST("c")),
        FILTER_WITH(.ignore = LIST("z")),
        FILTER_WITH(.base = LIST("c")),
        FILTER_WITH(.hide = LIST("[a-f]")),
        FILTER_WITH(.rename = LIST("[bd]=c"), .fold_recursion = true),
        FILTER_WITH(.rename = LIST("e=b"), .fold_cycles = true),
        FILTER_WITH(.reverse = true),
        FILTER_WITH(.max_depth = 3),
        FILTER_WITH(.stop_at = LIST("d")),
        FILTER_WITH(.label_roots = LIST("k")),
        FILTER_WITH(.merge_calls = true),
        FILTER_WITH(.threads = LIST(".")),
        FILTER_WITH(.by_line = true)};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        rk_profile *profile = random_recording(seed, true);
        int64_t before[THREADS] = {0};
        int64_t after[THREADS] = {0};
        add_up_lanes(profile, before);
        assert_int_equal(before[0] + before[1] + before[2], (int64_t)rk_profile_total(profile));
        assert_ok(rk_filter(profile, filters[seed % COUNT_OF(filters)], &error));
        add_up_lanes(profile, after);
        assert_memory_equal(before, after, sizeof before);
        rk_profile_free(profile);
    }
}

#define PERF_SAMPLE(who, time, name) who " " time ": 1 cycles:\n\t1 " name " (/a)\n\n"

static const char PERF[] =
    PERF_SAMPLE("kiln 1/1", "5.0", "mix") PERF_SAMPLE("oven 1/2", "5.5", "fire")
        PERF_SAMPLE("kiln 1/1", "6.0", "pour") PERF_SAMPLE("kiln 1/1", "7.0", "cool");

static void assert_selects(const char *text, const char *range, const char *expected)
{
    rk_profile *profile = read_text(text, READ_WITH(.keep_times = true));
    assert_ok(rk_filter(profile, FILTER_WITH(.time = range), &error));
    assert_folded(profile, expected);
    rk_profile_free(profile);
}

TEST(from_is_included_and_to_is_not)
{
    assert_selects(PERF, "500ms..2s", "kiln;pour 1\noven;fire 1\n");
    assert_selects(PERF, "..0.5", "kiln;mix 1\n");
    assert_selects(PERF, "50%..100%", "kiln;cool 1\nkiln;pour 1\n");
    assert_selects("[{\"ph\":\"X\",\"name\":\"a\",\"ts\":100,\"dur\":10,\"pid\":1,\"tid\":1}]",
                   "2.5us..", "a 7.5\n");
}

TEST(a_percent_is_of_each_recording)
{
    rk_profile *profile = read_text(PERF, READ_WITH(.keep_times = true));
    rk_profile *longer =
        read_text(PERF_SAMPLE("slow 3/3", "1.0", "a") PERF_SAMPLE("slow 3/3", "91.0", "b"),
                  READ_WITH(.keep_times = true));
    assert_ok(rk_profile_merge(profile, longer, &error));
    assert_ok(rk_filter(profile, FILTER_WITH(.time = "90%.."), &error));
    assert_folded(profile, "kiln;cool 1\nslow;b 1\n");
    rk_profile_free(profile);
    rk_profile_free(longer);
}

static void assert_fails(const char *text, const rk_filter_options *options, const char *message)
{
    rk_profile *profile = read_text(text, READ_WITH(.keep_times = true));
    rk_error error;
    assert_int_not_equal(rk_filter(profile, options, &error), RK_OK);
    assert_contains(error.message, message);
    rk_profile_free(profile);
}

TEST(a_selection_that_cannot_be_made_says_why)
{
    assert_fails(PERF, FILTER_WITH(.time = "3s.."),
                 "--time 3s.. holds no samples; the recording is 2 s long");
    assert_fails(PERF, FILTER_WITH(.time = "1s"), "is not FROM..TO");
    assert_fails(PERF, FILTER_WITH(.time = "1d.."), "'1d' is not a time");
    assert_fails(PERF, FILTER_WITH(.time = "-1.."), "'-1' is not a time");
    assert_fails(PERF, FILTER_WITH(.time = "..101%"), "more than the whole");
    assert_fails(PERF, FILTER_WITH(.time = "1m..60s"), "ends no later than it starts");
    assert_fails(PERF, FILTER_WITH(.threads = LIST("kiln", "stove")),
                 "--thread 'stove' matches no thread; there are: kiln (1), oven (2)");
    assert_fails(PERF_SAMPLE("a 12/12", "1.0", "f"), FILTER_WITH(.threads = LIST("2")),
                 "matches no thread");
    assert_fails("a 1\n", FILTER_WITH(.time = "1s.."), "has no times");
    assert_fails("a 1\n", FILTER_WITH(.threads = LIST("a")), "names no threads");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_that_tile_a_recording_add_up_to_it),
        cmocka_unit_test(all_threads_add_up_to_the_recording),
        cmocka_unit_test(lanes_survive_repair_and_every_filter),
        cmocka_unit_test(from_is_included_and_to_is_not),
        cmocka_unit_test(a_percent_is_of_each_recording),
        cmocka_unit_test(a_selection_that_cannot_be_made_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
