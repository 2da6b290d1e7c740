#include "json_support.h"

/* Each event ends in a comma, so the array ends in an empty one. */
#define TRACE(events) "{\"traceEvents\":[" events "{}]}"
#define EVENT(ph, name, ts, rest)                                                                  \
    "{" rest "\"name\":\"" #name "\",\"ts\":" #ts ",\"ph\":\"" #ph "\"},"
#define CALL_ON(pid, tid, name, ts, dur)                                                           \
    EVENT(X, name, ts, "\"pid\":" #pid ",\"tid\":" #tid ",\"dur\":" #dur ",")
#define CALL(name, ts, dur) CALL_ON(1, 1, name, ts, dur)
#define MARK(ph, name, ts) EVENT(ph, name, ts, "\"pid\":1,\"tid\":1,")
#define ASYNC(ph, name, ts, id) EVENT(ph, name, ts, "\"pid\":1,\"tid\":1,\"id\":" #id ",")
#define NAME(kind, pid, tid, name)                                                                 \
    EVENT(M, kind, 0, "\"pid\":" #pid ",\"tid\":" #tid ",\"args\":{\"name\":\"" #name "\"},")
#define SOURCE(ph, ts, file)                                                                       \
    EVENT(ph, Source, ts,                                                                          \
          "\"pid\":1,\"tid\":1,\"cat\":\"Source\",\"args\":{\"detail\":\"" file "\"},")
#define V8(name, ts, pid, tid, data)                                                               \
    EVENT(P, name, ts,                                                                             \
          "\"args\":{\"data\":{" data "}},\"id\":\"0x1\",\"pid\":" #pid ",\"tid\":" #tid ",")
#define V8_NODES                                                                                   \
    "\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"}},"                           \
    "{\"id\":2,\"parent\":1,\"callFrame\":{\"functionName\":\"f\"}},"                              \
    "{\"id\":3,\"parent\":2,\"callFrame\":{\"functionName\":\"g\"}}]"
#define FIRST_CHUNK "\"cpuProfile\":{" V8_NODES ",\"samples\":[2,3]},\"timeDeltas\":[5,10]"
#define SECOND_CHUNK "\"timeDeltas\":[20],\"cpuProfile\":{\"samples\":[2]}"

TEST(each_call_keeps_its_start_and_end)
{
    const char *text = TRACE(CALL(a, 130, 5) CALL(b, 104, 3) CALL(b, 101, 3) CALL(a, 100, 10));
    assert_charts_as(text, NULL, "0 0+1 |a\n0 1+3 a|b\n0 4+3 a|b\n0 7+3 a\n0 30+5 |a\n");
    assert_reads_as(text, NULL, "a 9\na;b 6\n");
    assert_unit(text, NULL, "microseconds");
}

TEST(at_one_start_the_longer_call_is_the_caller)
{
    assert_reads_as(TRACE(CALL(b, 0, 2) CALL(a, 0, 5) CALL(c, 1, 0)), NULL, "a 3\na;b 2\n");
}

TEST(equal_calls_nest_as_their_neighbours_do)
{
    assert_reads_as(TRACE(CALL(a, 0, 9) CALL(b, 1, 5) CALL(c, 1, 5)), NULL, "a 4\na;b;c 5\n");
    assert_reads_as(TRACE(CALL(c, 1, 5) CALL(b, 1, 5) CALL(a, 0, 9)), NULL, "a 4\na;b;c 5\n");
}

TEST(beginnings_and_ends_pair_up_in_time_order)
{
    assert_charts_as(TRACE(MARK(B, a, 0) MARK(E, , 9) MARK(E, , 5) MARK(B, b, 2) CALL(c, 3, 1)),
                     NULL, "0 0+2 |a\n0 2+1 a|b\n0 3+1 a;b|c\n0 4+1 a;b\n0 5+4 a\n");
}

TEST(calls_at_the_edges_of_a_trace_are_reported)
{
    const char *text = TRACE(MARK(E, z, 0) MARK(B, a, 1) MARK(X, b, 4) MARK(i, tick, 10));
    assert_reads_with_note(text, "a 3\na;b 6\n", "or of the trace (2)");
    assert_reads_with_note(text, "a 3\na;b 6\n",
                           "no duration (1) and ends that have no beginning (1)");
}

TEST(times_are_exact_to_the_nanosecond)
{
    assert_charts_as(
        TRACE(CALL(a, 1700000000000000.001, 2.5) CALL(b, 1700000000000001, 0.3333333333)), NULL,
        "0 0+0.999 |a\n0 0.999+0.333 a|b\n0 1.332+1.168 a\n");
    assert_charts_as(TRACE(CALL(a, -2, 1) CALL(b, "1e1", "2")), NULL, "0 0+1 |a\n0 12+2 |b\n");
}

TEST(each_thread_is_a_lane_under_its_name)
{
    const char *text = TRACE(CALL_ON(1, 7, a, 20, 1) CALL_ON(1, 8, b, 10, 15) CALL_ON(
        1, 7, a, 30, 1) NAME(thread_name, 1, 7, main) NAME(thread_name, 2, 1, unused));
    assert_charts_as(text, NULL, "0 10+1 |main;a\n0 20+1 main|a\n1 0+15 |thread 8;b\n");
    rk_profile *profile = read_text(text, NULL);
    assert_int_equal(profile->samples.at[0].context, 1);
    rk_profile_free(profile);
}

TEST(processes_are_named_if_there_are_several)
{
    assert_reads_as(
        TRACE(CALL_ON(1, 7, a, 0, 1) CALL_ON("gpu", 7, b, 0, 2) NAME(process_name, 1, 0, app)),
        NULL, "app / thread 7;a 1\nprocess gpu / thread 7;b 2\n");
}

TEST(of_two_calls_that_cross_the_shorter_is_split)
{
    const char *text = TRACE(CALL(a, 0, 3) CALL(b, 2, 10) CALL(c, 11, 2));
    assert_charts_as(text, NULL, "0 0+2 |a\n0 2+1 |b;a\n0 3+8 b\n0 11+1 b|c\n0 12+1 |c\n");
    assert_reads_with_note(text, "a 2\nb 8\nb;a 1\nb;c 1\nc 1\n", "are drawn in parts (2)");
}

TEST(calls_that_mostly_cross_get_lanes)
{
    const char *text = TRACE(CALL(a, 0, 9) CALL(b, 1, 9) CALL(c, 2, 9) CALL(d, 3, 9));
    assert_charts_as(text, NULL, "0 0+9 |a\n1 1+9 |b\n2 2+9 |c\n3 3+9 |d\n");
    assert_reads_with_note(text, "a 9\nb 9\nc 9\nd 9\n", "extra lanes");
}

TEST(async_spans_nest_only_under_their_own_id)
{
    assert_charts_as(TRACE(ASYNC(b, get, 0, 1) ASYNC(b, put, 1, 2) ASYNC(b, dns, 2, 1)
                               ASYNC(e, put, 3, 2) ASYNC(e, dns, 4, 1) ASYNC(S, old, 5, 3)
                                   ASYNC(e, get, 6, 1) ASYNC(F, old, 8, 3)),
                     NULL, "0 0+2 |get\n0 2+2 get|dns\n0 4+2 get\n1 1+2 |put\n1 5+3 |old\n");
}

TEST(async_spans_are_never_split)
{
    assert_charts_as(TRACE(ASYNC(b, a, 0, 1) ASYNC(b, b, 2, 1) ASYNC(e, a, 3, 1) ASYNC(e, b, 9, 1)),
                     NULL, "0 0+3 |a\n1 2+7 |b\n");
}

TEST(an_async_span_may_end_on_another_thread)
{
    assert_reads_as(TRACE(ASYNC(b, a, 0, 1) EVENT(e, a, 4, "\"pid\":1,\"tid\":2,\"id\":1,")), NULL,
                    "a 4\n");
}

TEST(a_local_id_holds_only_in_its_process)
{
    assert_reads_as(TRACE(EVENT(b, a, 0, "\"pid\":1,\"id2\":{\"local\":\"0x1\"},")
                              EVENT(b, a, 1, "\"pid\":2,\"id2\":{\"local\":\"0x1\"},")
                                  EVENT(e, a, 3, "\"pid\":1,\"id2\":{\"local\":\"0x1\"},")
                                      EVENT(e, a, 9, "\"pid\":2,\"id2\":{\"local\":\"0x1\"},")),
                    NULL, "process 1 / thread;a 3\nprocess 2 / thread;a 8\n");
}

TEST(clangs_totals_are_left_out)
{
    assert_reads_with_note(
        TRACE(CALL(Total cost, 0, 5)
                  EVENT(X, Total Frontend, 0, "\"tid\":2,\"dur\":5,\"args\":{\"avg ms\":0},")),
        "Total cost 5\n", "clang's totals, which repeat other events (1)");
}

TEST(clangs_sources_are_work_on_the_thread)
{
    const char *text = TRACE(SOURCE(b, 1, "inner.h") SOURCE(e, 3, "") SOURCE(b, 1, "outer.h")
                                 SOURCE(e, 6, "") CALL(Frontend, 0, 9));
    assert_reads_as(text, NULL,
                    "Frontend 4\nFrontend;Source outer.h 3\n"
                    "Frontend;Source outer.h;Source inner.h 2\n");
    assert_reads_as(text, READ_WITH(.reader_options = LIST("no-detail")),
                    "Frontend 4\nFrontend;Source 3\nFrontend;Source;Source 2\n");
}

TEST(sample_types_share_a_clock_and_only_the_chosen_is_charted)
{
    const char *text = TRACE(CALL(task, 0, 50) ASYNC(b, load, 3, 1) ASYNC(e, load, 70, 1)
                                 V8(ProfileChunk, 35, 1, 1, FIRST_CHUNK));
    assert_reads_with_note(text, "task 50\n", "choose async (the async spans), cpu or samples");
    assert_charts_as(text, NULL, "0 0+50 |task\n");
    assert_charts_as(text, "async", "0 3+67 |load\n");
    assert_charts_as(text, "cpu", "0 25+10 |f\n0 35+10 f|g\n");
    assert_charts_as(text, "samples", "0 25000+1 |f\n0 35000+1 f|g\n");
    assert_refused(text, READ_WITH(.sample_type = "x"), RK_ERROR_ARGUMENT,
                   "it has: time, async, cpu, samples");
}

TEST(chunks_join_by_process_and_id_in_time_order)
{
    assert_reads_as(TRACE(V8(ProfileChunk, 9, 1, 5, SECOND_CHUNK) V8(
                        ProfileChunk, 4, 1, 5, FIRST_CHUNK) V8(Profile, 0, 1, 1, "\"startTime\":0")
                              V8(Profile, 0, 2, 3, "") V8(ProfileChunk, 4, 2, 6, FIRST_CHUNK)),
                    READ_WITH(.strict = true),
                    "process 1 / thread 1;f 25\nprocess 1 / thread 1;f;g 20\n"
                    "process 2 / thread 3;f 10\nprocess 2 / thread 3;f;g 10\n");
}

TEST(one_event_may_hold_a_whole_profile)
{
    assert_reads_as(TRACE(EVENT(I, CpuProfile, 0, "\"args\":{\"data\":{" FIRST_CHUNK "}},")), NULL,
                    "f 10\nf;g 10\n");
}

TEST(samples_may_name_stack_frames)
{
    const char *text =
        "{\"samples\":[{\"ts\":\"1\",\"sf\":2,\"weight\":\"3\"},{\"ts\":2,\"sf\":\"8\"}],"
        "\"traceEvents\":[{\"ph\":\"P\",\"ts\":3,\"sf\":1}],"
        "\"stackFrames\":{\"2\":{\"name\":\"b\",\"parent\":\"1\"},\"1\":{\"name\":\"a\"}}}";
    assert_reads_with_note(text, "a 1\na;b 3\n", "event 2 names the frame '8'");
    assert_unit(text, NULL, "samples");
}

TEST(damaged_events_are_counted)
{
    assert_reads_with_note(
        TRACE(CALL(a, 0, 1) CALL(b, 2, -5) CALL(c, null, 1) CALL(d, 9e18, 1) "7,"), "a 1\n",
        "the 'dur' of event 2, '-5', is not a duration; skipped it and 3 more");
    assert_refused(TRACE(MARK(i, tick, 1)), NULL, RK_ERROR_EMPTY, "no duration (1)");
}

static int64_t time_under(const rk_profile *profile, const char *name)
{
    int64_t time = 0;
    for (sample_id id = 0; id < profile->samples.count; id++)
        for (stack_id stack = profile->samples.at[id].stack; stack;
             stack = stacks_parent(&profile->stacks, stack))
            if (span_is(profile_frame_name(profile, stacks_leaf(&profile->stacks, stack)), name))
                time += value_at(&profile_weight_column(profile)->values, id);
    return time;
}

static void assert_lanes_never_overlap(const rk_profile *profile)
{
    const struct interval *times = profile->timeline.times.at;
    for (size_t i = 1; i < profile->steps.count; i++)
        if (profile->steps.at[i].lane == profile->steps.at[i - 1].lane)
            assert_true(times[i].start >= times[i - 1].start + times[i - 1].length);
}

TEST(however_calls_overlap_each_keeps_its_duration)
{
    enum { CALLS = 12 };
    for (uint64_t round = 0, seed = 1; round < 300; round++) {
        uint32_t durations[CALLS];
        struct buffer text = {0};
        buffer_add_char(&text, '[');
        for (int i = 0; i < CALLS; i++) {
            durations[i] = 1 + random_below(&seed, 5 + (uint32_t)round % 40);
            buffer_printf(&text, "{\"ph\":\"X\",\"name\":\"%c\",\"ts\":%u,\"dur\":%u},", 'a' + i,
                          random_below(&seed, 30), durations[i]);
        }
        rk_profile *profile = read_text(buffer_text(&text), READ_WITH(.keep_order = true));
        for (int i = 0; i < CALLS; i++)
            assert_int_equal(time_under(profile, (char[]){(char)('a' + i), 0}), durations[i]);
        assert_lanes_never_overlap(profile);
        rk_profile_free(profile);
        buffer_free(&text);
    }
}

TEST(lanes_have_names_and_ids)
{
    assert_threads(TRACE(CALL_ON(1, 7, a, 0, 1) CALL_ON(2, 8, a, 0, 1) CALL_ON(2, "gpu", a, 0, 1)
                             CALL_ON(2, "dma", a, 0, 1) NAME(thread_name, 1, 7, main)
                                 NAME(process_name, 2, 0, app)),
                   "1/7 main\n2/8 app\n2/-1 gpu\n2/-1 dma\n");
}

TEST(the_wall_clock_is_kept_where_the_trace_gives_it)
{
    assert_recording("{\"traceEvents\":[" CALL(a, 5, 2) "{}],\"beginningOfTime\":1000}", 1005000,
                     2000);
    assert_recording(
        "{\"metadata\":{\"startTime\":\"2001-09-09T01:46:40.5Z\"},\"traceEvents\":[" CALL(a, 5,
                                                                                          2) "{}]}",
        1000000000500000000, 2000);
}

TEST(the_parts_of_a_call_share_a_number_in_a_chart)
{
    const char *text = TRACE(CALL(a, 0, 3) CALL(b, 2, 10) CALL(a, 11, 2));
    rk_profile *profile = read_text(text, READ_WITH(.keep_order = true));
    const uint64_t expected[] = {1, 1, 0, 2, 2};
    assert_int_equal(profile->steps.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(leaf_location(profile, profile->steps.at[i].sample).split_call,
                         expected[i]);
    rk_profile_free(profile);
    profile = read_text(text, NULL);
    assert_int_equal(profile->samples.count, 3);
    rk_profile_free(profile);
}

TEST(an_overlap_of_the_last_digit_splits_nothing)
{
    assert_charts_as(TRACE(CALL(a, 0, 500) CALL(b, 300, 201)), NULL, "0 0+300 |a\n0 300+200 a|b\n");
    assert_charts_as(TRACE(CALL(a, 0, 500.001) CALL(b, 500, 200)), NULL,
                     "0 0+500 |a\n0 500+200 |b\n");
    assert_reads_with_note(TRACE(CALL(a, 0, 500) CALL(b, 300, 202)), "a 300\na;b 200\nb 2\n",
                           "in parts (1)");
}

#define SAMPLES(samples, deltas)                                                                   \
    "\"cpuProfile\":{" V8_NODES ",\"samples\":[" samples "]},\"timeDeltas\":[" deltas "]"
#define PROFILE(id, ts, source, data)                                                              \
    EVENT(P, Profile, ts,                                                                          \
          "\"id\":" #id ",\"args\":{\"data\":{\"startTime\":777,\"source\":\"" source "\"}},")     \
    EVENT(P, ProfileChunk, 999, "\"id\":" #id ",\"args\":{\"data\":{" data "}},")

TEST(two_profiles_of_a_thread_count_each_moment_once)
{
    const char *text = TRACE(PROFILE(1, 0, "SelfProfiling", SAMPLES("2,2,2,2", "0,10,10,10"))
                                 PROFILE(2, 5, "Internal", SAMPLES("3,3", "0,10"))
                                     PROFILE(3, 100, "Inspector", SAMPLES("3,2", "0,1")));
    assert_charts_as(
        text, NULL,
        "0 0+5 |f\n0 5+10 f|g\n0 15+10 f;g\n0 25+5 f\n0 30+10 f\n0 100+1 |f;g\n0 101+1 f\n");
    assert_reads_with_note(text, "f 21\nf;g 21\n", "another profile of their thread covers (1)");
}

#define PY_SPY(ph, ts, line)                                                                       \
    EVENT(ph, run, ts, "\"cat\":\"py-spy\",\"args\":{\"filename\":\"a.py\",\"line\":" #line "},")

TEST(a_new_line_in_a_sampled_function_is_no_new_call)
{
    const char *text = TRACE(PY_SPY(B, 0, 3) PY_SPY(E, 2, 3) PY_SPY(B, 2, 4) PY_SPY(E, 5, 4));
    rk_profile *profile = read_text(text, READ_WITH(.keep_order = true, .keep_call_sites = true));
    assert_steps(profile, "0 0+2 |run\n0 2+3 run\n");
    assert_int_equal(leaf_location(profile, 1).line, 4);
    assert_string_equal(profile_string(profile, leaf_function(profile, 1).file).at, "a.py");
    assert_noted(profile, "--idle");
    rk_profile_free(profile);
}

TEST(a_chunk_may_have_a_clock_of_its_own)
{
    assert_reads_as(
        TRACE(V8(Profile, 50, 1, 1, "\"startTime\":0")
                  V8(ProfileChunk, 51, 1, 1, "\"startTime\":9000,\"endTime\":9018," FIRST_CHUNK)),
        NULL, "f 10\nf;g 3\n");
}

TEST(an_end_closes_the_call_that_it_names)
{
    assert_charts_as(TRACE(MARK(B, a, 0) MARK(B, b, 5) MARK(E, a, 5) MARK(E, b, 7)), NULL,
                     "0 0+5 |a\n0 5+2 |b\n");
    assert_reads_with_note(TRACE(MARK(B, a, 0) MARK(B, lost, 1) MARK(E, a, 3) CALL(c, 10, 1)),
                           "a 1\na;lost 2\nc 1\n", "end of their caller, or of the trace (1)");
    assert_reads_as(TRACE(MARK(B, a, 0) MARK(B, a, 1) MARK(E, other, 2) MARK(E, a, 4)), NULL,
                    "a 3\na;a 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_keeps_its_start_and_end),
        cmocka_unit_test(at_one_start_the_longer_call_is_the_caller),
        cmocka_unit_test(equal_calls_nest_as_their_neighbours_do),
        cmocka_unit_test(beginnings_and_ends_pair_up_in_time_order),
        cmocka_unit_test(calls_at_the_edges_of_a_trace_are_reported),
        cmocka_unit_test(times_are_exact_to_the_nanosecond),
        cmocka_unit_test(each_thread_is_a_lane_under_its_name),
        cmocka_unit_test(processes_are_named_if_there_are_several),
        cmocka_unit_test(of_two_calls_that_cross_the_shorter_is_split),
        cmocka_unit_test(calls_that_mostly_cross_get_lanes),
        cmocka_unit_test(async_spans_nest_only_under_their_own_id),
        cmocka_unit_test(async_spans_are_never_split),
        cmocka_unit_test(an_async_span_may_end_on_another_thread),
        cmocka_unit_test(a_local_id_holds_only_in_its_process),
        cmocka_unit_test(clangs_totals_are_left_out),
        cmocka_unit_test(clangs_sources_are_work_on_the_thread),
        cmocka_unit_test(sample_types_share_a_clock_and_only_the_chosen_is_charted),
        cmocka_unit_test(chunks_join_by_process_and_id_in_time_order),
        cmocka_unit_test(one_event_may_hold_a_whole_profile),
        cmocka_unit_test(samples_may_name_stack_frames),
        cmocka_unit_test(damaged_events_are_counted),
        cmocka_unit_test(however_calls_overlap_each_keeps_its_duration),
        cmocka_unit_test(lanes_have_names_and_ids),
        cmocka_unit_test(the_wall_clock_is_kept_where_the_trace_gives_it),
        cmocka_unit_test(the_parts_of_a_call_share_a_number_in_a_chart),
        cmocka_unit_test(an_overlap_of_the_last_digit_splits_nothing),
        cmocka_unit_test(two_profiles_of_a_thread_count_each_moment_once),
        cmocka_unit_test(a_new_line_in_a_sampled_function_is_no_new_call),
        cmocka_unit_test(a_chunk_may_have_a_clock_of_its_own),
        cmocka_unit_test(an_end_closes_the_call_that_it_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
