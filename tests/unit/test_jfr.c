#include "collapse/formats/jfr/class_names.h"
#include "jfr_writer.h"
#include "model/profile.h"

/* Stack 1 is a.B.main, calling the native method a.B.read. Stack 2 is a.B.main, but truncated. */
static struct buffer common_constants(bool is_async_profiler)
{
    struct buffer records = {0};
    put_constant(&records, FRAME_TYPE, "1 'JIT~compiled");
    put_constant(&records, FRAME_TYPE, "2 'Native");
    if (is_async_profiler)
        put_constant(&records, FRAME_TYPE, "3 'Kernel");
    put_constant(&records, STATE, "1 'STATE_RUNNABLE");
    put_constant(&records, STATE, "2 'STATE_SLEEPING");
    put_constant(&records, CLASS, "1 'a/B");
    put_constant(&records, METHOD, "1 'main 1");
    put_constant(&records, METHOD, "18446744073709551615 'read 1");
    put_constant(&records, STACK, "1 0 2  2 0 18446744073709551615  1 7 1");
    put_constant(&records, STACK, "2 1 1  1 8 1");
    return records;
}

static struct buffer file_of(struct buffer *records)
{
    struct buffer file = {0};
    put_chunk(&file, records);
    return file;
}

static void assert_type(const struct buffer *file, const char *type, const char *expected)
{
    for (int is_alone = 0; is_alone <= 1; is_alone++) {
        rk_profile *profile =
            read_bytes(buffer_span(file), READ_WITH(.sample_type = type,
                                                    .only_chosen_type = is_alone, .strict = true));
        assert_folded(profile, expected);
        rk_profile_free(profile);
    }
}

static void assert_read_with_note(const struct buffer *file, const char *type, const char *expected,
                                  const char *note)
{
    rk_profile *profile = read_bytes(buffer_span(file), READ_WITH(.sample_type = type));
    assert_folded(profile, expected);
    assert_noted(profile, note);
    rk_profile_free(profile);
}

static void assert_file_refused(struct span file, const char *part_of_message)
{
    rk_profile *profile = NULL;
    rk_error error = {0};
    assert_int_not_equal(rk_collapse_memory(&profile, file.at, file.size, "input", NULL, &error),
                         RK_OK);
    assert_contains(error.message, part_of_message);
}

static void put_one_sample(struct buffer *file)
{
    struct buffer records = common_constants(false);
    put_event(&records, EXECUTION, "1000 0 1 1");
    put_chunk(file, &records);
}

TEST(stacks_can_be_truncated_missing_or_defined_twice)
{
    struct buffer records = common_constants(false);
    put_constant(&records, STACK, "2 0 0");
    put_event(&records, EXECUTION, "1000 0 1 1");
    put_event(&records, EXECUTION, "1001 0 2 1");
    put_event(&records, EXECUTION, "1002 0 0 1");
    put_event(&records, EXECUTION, "1003 0 99 1");
    struct buffer file = file_of(&records);
    assert_type(&file, NULL, "[no stack] 2\n[truncated];a.B.main 1\na.B.main;a.B.read 1\n");
    buffer_free(&file);
}

TEST(async_profilers_frames_are_bare_and_its_marker_is_the_flag)
{
    struct buffer records = common_constants(true);
    put_constant(&records, METHOD, "3 'truncated 0");
    put_constant(&records, STACK, "3 0 3  3 0 18446744073709551615  1 7 1  2 0 3");
    put_event(&records, EXECUTION, "1000 0 3 1");
    struct buffer file = file_of(&records);
    rk_profile *profile = read_bytes(buffer_span(&file), NULL);
    assert_true(profile->samples.at[0].is_truncated);
    assert_ok(
        rk_filter(profile, FILTER_WITH(.annotate_jit = true, .annotate_kernel = true), &error));
    assert_folded(profile, "[truncated];a.B.main_[j];read_[k] 1\n");
    rk_profile_free(profile);
    buffer_free(&file);
}

TEST(each_kind_of_event_has_its_own_type_and_weight)
{
    struct buffer records = common_constants(false);
    put_event(&records, NEW_TLAB, "2 1 16 4096");
    put_event(&records, NEW_TLAB, "2 1 100 0");
    put_event(&records, ALLOCATION_SAMPLE, "2 5000 1000 0");
    put_event(&records, MONITOR, "1000 3 2 1");
    put_event(&records, LIVE, "2 24");
    put_event(&records, MALLOC, "2 32");
    put_event(&records, DATADOG_ALLOCATION, "2 10 #40200000");
    put_event(&records, LOST, "6");
    struct buffer file = file_of(&records);
    assert_read_with_note(&file, NULL, "[truncated];a.B.main 4196\n",
                          "takes: alloc-sample, datadog-alloc, lock, live, malloc");
    assert_read_with_note(&file, "alloc-sample", "[truncated];a.B.main 5000\n", "lost 6 cpu-time");
    assert_type(&file, "lock", "[truncated];a.B.main 3000000\n");
    assert_type(&file, "live", "[truncated];a.B.main 24\n");
    assert_type(&file, "malloc", "[truncated];a.B.main 32\n");
    assert_type(&file, "datadog-alloc", "[truncated];a.B.main 25\n");
    assert_type(&file, "samples", "[truncated];a.B.main 2\n");
    buffer_free(&file);
}

TEST(the_default_type_is_that_of_the_whole_file)
{
    struct buffer records = common_constants(false);
    put_event(&records, NEW_TLAB, "2 1 16 4096");
    put_event(&records, MALLOC, "2 32");
    struct buffer file = file_of(&records);
    put_one_sample(&file);
    assert_type(&file, NULL, "a.B.main;a.B.read 1\n");

    rk_profile *profile = NULL;
    rk_error error = {0};
    assert_int_equal(rk_collapse_memory(&profile, file.at, file.size, "input",
                                        READ_WITH(.sample_type = "lock", .only_chosen_type = true),
                                        &error),
                     RK_ERROR_ARGUMENT);
    assert_contains(error.message, "it has: cpu, alloc, malloc");
    buffer_free(&file);
}

/* Only the first of its two chunks has the settings. State 3 is DEFAULT, if that is known. */
static struct buffer execution_samples(const char *event, const char *setting, bool has_default)
{
    struct buffer file = {0};
    struct buffer records = common_constants(true);
    put_event(&records, SETTING, event);
    put_event(&records, SETTING, setting);
    put_chunk(&file, &records);
    records = common_constants(true);
    put_event(&records, EXECUTION, "1000 0 1 1");
    put_event(&records, EXECUTION, "1000 0 2 2");
    if (has_default) {
        put_constant(&records, STATE, "3 'STATE_DEFAULT");
        put_event(&records, EXECUTION, "1000 0 0 3");
    }
    put_chunk(&file, &records);
    return file;
}

TEST(wall_clock_samples_are_not_called_cpu)
{
    const char *both = "[truncated];a.B.main 1\na.B.main;read 1\n";
    struct buffer file = execution_samples("'event 'wall 0", "'interval '0 0", false);
    assert_type(&file, "wall", both);
    assert_type(&file, NULL, both);
    assert_read_with_note(&file, "cpu", "a.B.main;read 1\n", "the wall clock, not CPU time");
    buffer_free(&file);

    file = execution_samples("'event 'cpu 0", "'wall '50 0", true);
    assert_type(&file, "cpu", "[no stack] 1\n");
    assert_type(&file, "wall", both);
    buffer_free(&file);

    file = execution_samples("'event 'cpu 0", "'wall '50 0", false);
    assert_type(&file, "cpu", "a.B.main;read 1\n");
    buffer_free(&file);

    file = execution_samples("'event 'cache-misses 0", "'interval '0 0", false);
    assert_read_with_note(&file, NULL, both, "count the event 'cache-misses'");
    buffer_free(&file);
}

TEST(threads_are_lanes_and_their_names_come_in_every_encoding)
{
    struct buffer records = common_constants(false);
    put_constant(&records, THREAD, "1 7 1 #0306eda0bdedb4a5");
    put_constant(&records, THREAD, "2 7 2 4 3 97 55357 56613");
    put_constant(&records, THREAD, "3 8 3 #0501e9");
    put_constant(&records, THREAD, "4 9 4 2 77");
    put_constant(&records, THREAD, "5 0 5 1");
    put_constant(&records, THREAD, "6 0 6 0");
    put_constant(&records, STRING, "77 'pooled");
    for (char fields[] = "1000 1 2 1"; fields[5] <= '6'; fields[5]++)
        put_event(&records, EXECUTION, fields);
    struct buffer file = file_of(&records);
    rk_profile *profile = read_bytes(
        buffer_span(&file), READ_WITH(.keep_threads = true, .reader_options = LIST("thread-root")));
    assert_folded(profile, "[virtual thread];[truncated];a.B.main 2\na🔥;[truncated];a.B.main 1\n"
                           "pooled;[truncated];a.B.main 1\né;[truncated];a.B.main 1\n"
                           "🔥;[truncated];a.B.main 1\n");
    assert_int_equal(profile->timeline.lanes.count, 6);
    assert_int_equal(profile->samples.at[0].context, 1);
    rk_profile_free(profile);
    buffer_free(&file);
}

TEST(waits_and_batches_of_wall_samples_have_a_length)
{
    struct buffer records = common_constants(true);
    put_event(&records, SETTING, "'event 'wall 0");
    put_event(&records, SETTING, "'interval '10000000 0");
    put_event(&records, WALL, "1100 1 5");
    put_event(&records, MONITOR, "1 1019 1 1");
    struct buffer file = file_of(&records);
    rk_profile *profile = read_bytes(buffer_span(&file), READ_WITH(.keep_times = true));
    const struct interval expected[] = {{0, 20000000}, {100000000, 50000000}};
    assert_int_equal(profile->timeline.times.count, 2);
    assert_memory_equal(profile->timeline.times.at, expected, sizeof expected);
    rk_profile_free(profile);

    profile = read_bytes(buffer_span(&file),
                         READ_WITH(.sample_type = "lock", .reader_options = LIST("class-leaf")));
    assert_folded(profile, "a.B.main;read;a.B 1019000000\n");
    rk_profile_free(profile);
    buffer_free(&file);
}

static void assert_lengths(const char *period, const int64_t milliseconds[4])
{
    struct buffer records = common_constants(false);
    put_event(&records, SETTING, period);
    put_event(&records, SETTING, "'period '1~ms 15");
    put_event(&records, EXECUTION, "1100 0 1 1");
    put_event(&records, EXECUTION, "1122 0 1 1");
    put_event(&records, EXECUTION, "1600 0 1 1");
    put_event(&records, EXECUTION, "1995 0 1 1");
    struct buffer file = file_of(&records);
    rk_profile *profile = read_bytes(buffer_span(&file), READ_WITH(.keep_order = true));
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(profile->timeline.times.at[i].length, milliseconds[i] * 1000000);
    rk_profile_free(profile);
    buffer_free(&file);
}

TEST(sparse_samples_last_their_period_and_end_with_the_recording)
{
    assert_lengths("'period '20~ms 13", (int64_t[]){22, 20, 20, 5});
    assert_lengths("'period '2000us 13", (int64_t[]){2, 2, 2, 2});
    assert_lengths("'period 'everyChunk 13", (int64_t[]){22, 10, 10, 5});
}

TEST(a_batch_of_wall_samples_ends_at_the_next_with_or_without_a_chart)
{
    struct buffer records = common_constants(true);
    put_event(&records, SETTING, "'event 'wall 0");
    put_event(&records, SETTING, "'interval '10000000 0");
    put_event(&records, WALL, "1100 1 50");
    put_event(&records, MONITOR, "1150 10 1 1");
    put_event(&records, WALL, "1300 1 5");
    struct buffer file = file_of(&records);
    for (int is_chart = 0; is_chart <= 1; is_chart++) {
        rk_profile *profile =
            read_bytes(buffer_span(&file), READ_WITH(.keep_times = true, .keep_order = is_chart));
        assert_int_equal(profile->timeline.times.at[0].length, 200000000);
        rk_profile_free(profile);
    }
    buffer_free(&file);
}

/* Thread 1 is older than the recording, and thread 2 is not. */
static void put_allocations(struct buffer *file, bool is_first_chunk)
{
    struct buffer records = common_constants(false);
    put_constant(&records, THREAD, "1 71 1 'old");
    put_constant(&records, THREAD, "2 72 2 'new");
    if (is_first_chunk)
        put_event(&records, THREAD_START, "2");
    put_event(&records, ALLOCATION_SAMPLE, "1 10 1300 1");
    put_event(&records, ALLOCATION_SAMPLE, is_first_chunk ? "2 9000 1100 1" : "2 100 1100 1");
    put_event(&records, ALLOCATION_SAMPLE, "2 5 1200 1");
    put_event(&records, ALLOCATION_SAMPLE, "1 400 1100 2");
    put_chunk(file, &records);
}

TEST(what_a_thread_allocated_before_the_recording_is_warned_of_or_left_out)
{
    struct buffer file = {0};
    put_allocations(&file, true);
    put_allocations(&file, false);
    assert_read_with_note(&file, NULL, "[truncated];a.B.main 9110\na.B.main;a.B.read 820\n",
                          "90% of the bytes are in threads' first samples");
    for (int keeps_times = 0; keeps_times <= 1; keeps_times++) {
        rk_profile *profile = read_bytes(
            buffer_span(&file),
            READ_WITH(.keep_times = keeps_times, .reader_options = LIST("drop-first-allocations")));
        assert_folded(profile, "[truncated];a.B.main 110\na.B.main;a.B.read 820\n");
        assert_noted(profile, "1 in all, with 90% of the bytes");
        rk_profile_free(profile);
    }
    buffer_free(&file);
}

TEST(samples_counts_the_events_of_the_type_in_use)
{
    struct buffer records = common_constants(false);
    put_event(&records, EXECUTION, "1000 0 1 1");
    put_event(&records, MONITOR, "1100 10 1 1");
    put_event(&records, MONITOR, "1200 10 1 1");
    struct buffer file = file_of(&records);
    rk_profile *profile = read_bytes(buffer_span(&file), READ_WITH(.sample_type = "lock"));
    assert_int_equal(column_total(&profile->columns.at[profile->counts]), 2);
    rk_profile_free(profile);
    buffer_free(&file);
}

TEST(a_damaged_chunk_is_skipped_and_those_after_it_are_read)
{
    struct buffer file = {0};
    put_one_sample(&file);
    file.size -= 100;
    put_one_sample(&file);
    assert_read_with_note(&file, NULL, "a.B.main;a.B.read 1\n", "byte 0 cannot be read: it is cut");
    rk_profile *profile = read_bytes(buffer_span(&file), NULL);
    assert_true(rk_profile_is_cut_off(profile));
    rk_profile_free(profile);
    buffer_free(&file);

    struct buffer records = common_constants(false);
    put_constant(&records, OUROBOROS, "1 0");
    put_chunk(&file, &records);
    put_one_sample(&file);
    assert_read_with_note(&file, NULL, "a.B.main;a.B.read 1\n", "its constants are damaged");
    buffer_free(&file);

    records = common_constants(false);
    put_event(&records, EXECUTION, "1000 0 2 1");
    put_event(&records, EXECUTION, "1000 0");
    put_chunk(&file, &records);
    put_one_sample(&file);
    assert_read_with_note(&file, NULL, "a.B.main;a.B.read 1\n", "an event is damaged");
    buffer_free(&file);
}

TEST(bytes_after_a_chunk_are_damage_unless_it_is_still_being_written)
{
    struct buffer file = {0};
    put_one_sample(&file);
    buffer_add_text(&file, "more events");
    assert_read_with_note(&file, NULL, "a.B.main;a.B.read 1\n", "is not a chunk");
    file.at[64] = 3;
    assert_read_with_note(&file, NULL, "a.B.main;a.B.read 1\n", "unfinished");
    assert_type(&file, NULL, "a.B.main;a.B.read 1\n");
    rk_profile *profile = read_bytes(buffer_span(&file), NULL);
    assert_true(rk_profile_is_cut_off(profile));
    rk_profile_free(profile);
    buffer_free(&file);
}

TEST(what_cannot_be_read_is_refused_by_name)
{
    struct buffer file = {0};
    put_one_sample(&file);
    memset(file.at + 16, 0, 8);
    assert_file_refused(buffer_span(&file), "unfinished");
    assert_file_refused(SPAN("FLR\0\0\0\0\x09 and more"), "version 0.9");
    buffer_free(&file);

    struct buffer records = common_constants(false);
    file = file_of(&records);
    assert_file_refused(buffer_span(&file), "settings=profile");
    buffer_free(&file);
}

TEST(class_names_are_as_in_source_and_the_same_in_every_run)
{
    static const char *const pairs[][2] = {
        {"a/B$$Lambda$47/433287555", "a.B$$Lambda"},
        {"a.B$$Lambda$88+0x00007fca78007c28.1356540909", "a.B$$Lambda"},
        {"a/B$$Lambda.0x800000033", "a.B$$Lambda"},
        {"a/LambdaForm$MH/0x000000005c045800", "a.LambdaForm$MH"},
        {"a/B$1", "a.B$1"},
        {"a/face", "a.face"},
        {"[[I", "int[][]"},
        {"[Ljava/lang/String;", "java.lang.String[]"},
        {"Log", "Log"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct buffer name = {0};
        buffer_add_class_name(&name, span_of(pairs[i][0]));
        assert_string_equal(buffer_text(&name), pairs[i][1]);
        buffer_free(&name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_can_be_truncated_missing_or_defined_twice),
        cmocka_unit_test(async_profilers_frames_are_bare_and_its_marker_is_the_flag),
        cmocka_unit_test(each_kind_of_event_has_its_own_type_and_weight),
        cmocka_unit_test(the_default_type_is_that_of_the_whole_file),
        cmocka_unit_test(wall_clock_samples_are_not_called_cpu),
        cmocka_unit_test(threads_are_lanes_and_their_names_come_in_every_encoding),
        cmocka_unit_test(waits_and_batches_of_wall_samples_have_a_length),
        cmocka_unit_test(sparse_samples_last_their_period_and_end_with_the_recording),
        cmocka_unit_test(a_batch_of_wall_samples_ends_at_the_next_with_or_without_a_chart),
        cmocka_unit_test(what_a_thread_allocated_before_the_recording_is_warned_of_or_left_out),
        cmocka_unit_test(samples_counts_the_events_of_the_type_in_use),
        cmocka_unit_test(a_damaged_chunk_is_skipped_and_those_after_it_are_read),
        cmocka_unit_test(bytes_after_a_chunk_are_damage_unless_it_is_still_being_written),
        cmocka_unit_test(what_cannot_be_read_is_refused_by_name),
        cmocka_unit_test(class_names_are_as_in_source_and_the_same_in_every_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
