#include "support.h"

#include "model/profile.h"

#define GUESS_WITH(...) (&(rk_guess_options){.version = 1, .context = -1, __VA_ARGS__})

static void assert_repairs(const char *text, const rk_guess_options *options, const char *expected)
{
    rk_profile *profile = read_text(text, NULL);
    assert_ok(rk_guess(profile, options, &error));
    assert_folded(profile, expected);
    rk_profile_free(profile);
}

TEST(markers_are_replaced_by_callers)
{
    assert_repairs("m;a;b 1\n[Truncated];a;b;c 2\n<Truncated-stack>;b;c;d 4\n[truncated];z 8\n",
                   NULL, "[truncated];z 8\nm;a;b 1\nm;a;b;c 2\nm;a;b;c;d 4\n");
}

TEST(one_process_never_borrows_from_another)
{
    assert_repairs("p;m;a;b 1\nq;n;a;b 1\nq;[truncated];a;b;c 2\nr;[truncated];a;b 4\n", NULL,
                   "p;m;a;b 1\nq;n;a;b 1\nq;n;a;b;c 2\nr;[truncated];a;b 4\n");
}

TEST(without_evidence_only_all_acts)
{
    const char *text = "[unknown];a;b;c 1\na;b;c;d 9\nm;[unknown];a;b;c 1\n";
    assert_repairs(text, GUESS_WITH(.overlap = 3), text);
    assert_repairs("a;b;c;d 9\nm;a;b;c 1\nm;a;b;x 1\n",
                   GUESS_WITH(.mode = RK_REPAIR_ALL, .overlap = 3),
                   "m;a;b;c 1\nm;a;b;c;d 9\nm;a;b;x 1\n");
    assert_repairs("[unknown];a;b 1\nm;[unknown];a;b 1\nm;[unknown];a;c 1\n",
                   GUESS_WITH(.mode = RK_REPAIR_ALL, .overlap = 2),
                   "[unknown];a;b 1\nm;[unknown];a;b 1\nm;[unknown];a;c 1\n");
}

TEST(a_thread_root_that_others_call_is_no_limit)
{
    const char *text = "a;b;c;d;e;f;g;h;i;j;k;l 9\nmain;a;b;c;d;e;f;g;h;i;j;k;l 1\nmain;init 10\n";
    assert_repairs(text, NULL, text);
}

TEST(when_all_are_tried_a_depth_marks_none_as_cut)
{
    const char *text = "main;a;b 1\nstart;c;d 2\n";
    assert_repairs(text, GUESS_WITH(.mode = RK_REPAIR_ALL, .depth = 3), text);
}

TEST(a_given_depth_and_confidence_rule)
{
    const char *text = "a;b;c 5\nm;a 1\nn;a 1\n";
    assert_repairs("a;b;c 5\nm;a 1\n", GUESS_WITH(.depth = 3), "m;a 1\nm;a;b;c 5\n");
    assert_repairs(text, GUESS_WITH(.depth = 3, .confidence = 0.9),
                   "[truncated];a;b;c 5\nm;a 1\nn;a 1\n");
}

TEST(call_sites_break_ties)
{
#define SAMPLE(frames) "k 1 1.0: 1 cycles:\n" frames "\n"
    const char *text = SAMPLE("\t30 b (k)\n\t21 a (k)\n\t10 m (k)\n")
        SAMPLE("\t30 b (k)\n\t22 a (k)\n\t11 n (k)\n") SAMPLE(
            "\t40 c (k)\n\t30 b (k)\n\t22 a (k)\n\tffffffffffffffff [unknown] ([unknown])\n");
    rk_profile *profile = read_text(text, READ_WITH(.keep_call_sites = true));
    assert_ok(rk_guess(profile, NULL, &error));
    assert_folded(profile, "k;m;a;b 1\nk;n;a;b 1\nk;n;a;b;c 1\n");
    rk_profile_free(profile);
}

TEST(callers_that_tie_share_the_weight_in_any_order)
{
    const char *expected = "m;a;b 1\nm;a;b;c 5\nm;a;b;c;d 2\nn;a;b 1\nn;a;b;c 5\nn;a;b;c;d 2\n";
    assert_repairs("m;a;b 1\nn;a;b 1\n[truncated];a;b;c 10\n[truncated];c;d 4\n", NULL, expected);
    assert_repairs("[truncated];c;d 4\n[truncated];a;b;c 10\nn;a;b 1\nm;a;b 1\n", NULL, expected);
}

TEST(both_sides_of_a_differential_are_shared_alike)
{
    assert_repairs("m;a 1 1\nn;a 1 1\n[truncated];a;b 4 10\n", NULL,
                   "m;a 1 1\nm;a;b 2 5\nn;a 1 1\nn;a;b 2 5\n");
}

TEST(a_reference_lends_callers_and_no_weight)
{
    rk_profile *reference = read_text("m;x;a;b;z 7\n", NULL);
    rk_guess_options options = rk_guess_options_default();
    options.references = (const rk_profile *const[]){reference};
    options.reference_count = 1;
    assert_repairs("m;y 1\n<unwind failure>;a;b;c 2\n", &options, "m;x;a;b;c 2\nm;y 1\n");
    rk_profile_free(reference);
}

TEST(one_stack_takes_the_caller_of_each_phase)
{
    rk_profile *profile = read_text(
        "{\"shared\":{\"frames\":[{\"name\":\"m\"},{\"name\":\"n\"},{\"name\":\"a\"},"
        "{\"name\":\"b\"},{\"name\":\"[truncated]\"}]},\"profiles\":[{\"type\":\"sampled\","
        "\"unit\":\"milliseconds\",\"startValue\":0,\"endValue\":14,"
        "\"samples\":[[0,2],[4,2,3],[0,2],[1,2],[4,2,3],[1,2]],\"weights\":[1,3,1,1,7,1]}]}",
        READ_WITH(.keep_evidence = true));
    assert_ok(rk_guess(profile, NULL, &error));
    assert_folded(profile, "m;a 2\nm;a;b 3\nn;a 2\nn;a;b 7\n");
    assert_noted(profile, "all by thread, labels, time or call sites");
    rk_profile_free(profile);
}

/* By names alone, m and n tie as callers of the last stack. */
#define TIED_BY_NAMES "m;a;b;c 9\nn;a 1\n[truncated];a;b;c 4\n"

TEST(stack_addresses_settle_a_tie)
{
    const struct frame_address under_m[] = {{0, 900}, {0, 800}, {0, 700}, {0, 600}};
    const struct frame_address under_n[] = {{0, 900}, {0, 500}, {0, 400}, {0, 300}};
    rk_profile *profile = read_text(TIED_BY_NAMES, READ_WITH(.keep_evidence = true));
    profile->samples.at[0].addresses = evidence_add_addresses(profile, under_m, 4);
    profile->samples.at[1].addresses = evidence_add_addresses(profile, under_n, 2);
    profile->samples.at[2].addresses = evidence_add_addresses(profile, under_n + 1, 3);
    assert_ok(rk_guess(profile, NULL, &error));
    assert_folded(profile, "m;a;b;c 9\nn;a 1\nn;a;b;c 4\n");
    assert_noted(profile, "all by stack addresses");
    rk_profile_free(profile);
}

TEST(labels_settle_a_tie)
{
    assert_repairs(TIED_BY_NAMES, NULL, "m;a;b;c 11\nn;a 1\nn;a;b;c 2\n");
    rk_profile *profile = read_text(TIED_BY_NAMES, NULL);
    for (sample_id id = 0; id < 3; id++) {
        struct label label = {.key = symbols_add_string(&profile->symbols, SPAN("route"))};
        label.text = symbols_add_string(&profile->symbols, span_of(id ? "deep" : "flat"));
        profile->samples.at[id].labels = profile_add_labels(profile, &label, 1);
    }
    assert_ok(rk_guess(profile, NULL, &error));
    assert_folded(profile, "m;a;b;c 9\nn;a 1\nn;a;b;c 4\n");
    rk_profile_free(profile);
}

TEST(guessed_frames_are_no_evidence)
{
    rk_profile *profile = read_text("m;a;b 1\n[truncated];b;c;d 2\n", NULL);
    rk_profile *later = read_text("[truncated];c;d;e 4\n", NULL);
    assert_ok(rk_guess(profile, NULL, &error));
    assert_ok(rk_profile_merge(profile, later, &error));
    assert_ok(rk_guess(profile, NULL, &error));
    assert_folded(profile, "[truncated];c;d;e 4\nm;a;b 1\nm;a;b;c;d 2\n");
    rk_profile_free(later);
    rk_profile_free(profile);
}

TEST(inspecting_changes_nothing)
{
    const char *text = "[truncated];a;b 3\nm;a 1\n";
    rk_profile *profile = read_text(text, NULL);
    double share = 0;
    char cause[64];
    assert_ok(rk_guess_inspect(profile, NULL, &share, cause, sizeof cause, &error));
    assert_true(share == 0.75);
    assert_string_equal(cause, "the profiler's markers");
    assert_folded(profile, text);
    rk_profile_free(profile);
}

TEST(a_chart_keeps_its_calls)
{
    rk_profile *profile = read_text("m;a;b 1\n[truncated];a;b;c 2\n[truncated];a;b;c 3\n",
                                    READ_WITH(.keep_order = true));
    assert_ok(rk_guess(profile, NULL, &error));
    assert_folded(profile, "m;a;b 1\nm;a;b;c 2\nm;a;b;c 3\n");
    rk_profile_free(profile);
}

/* Adds "fFIRST;...;fLAST 1". */
static void add_calls(struct buffer *text, int first, int last)
{
    for (int i = first; i <= last; i++)
        buffer_printf(text, "f%d%s", i, i < last ? ";" : " 1\n");
}

static void assert_repair_notes(struct buffer *text, const char *note)
{
    rk_profile *profile = read_bytes(buffer_span(text), NULL);
    assert_ok(rk_guess(profile, NULL, &error));
    assert_noted(profile, note);
    rk_profile_free(profile);
    buffer_free(text);
}

TEST(a_limit_in_bytes_is_found_among_many_true_roots)
{
    struct buffer text = {0};
    for (int callback = 0; callback < 40; callback++)
        buffer_printf(&text, "callback%d 1\n", callback);
    add_calls(&text, 0, 20);
    for (int lost = 1; lost <= 5; lost++)
        add_calls(&text, lost, 20 + 4 * lost);
    assert_repair_notes(&text, "5 false roots at depths around 30; guessed callers for 10.9%");
}

TEST(heavy_stacks_near_a_limit_do_not_hide_it)
{
    struct buffer text = {0};
    add_calls(&text, 0, 11);
    text.size -= strlen("1\n");
    buffer_add_text(&text, "1000000\n");
    for (int lost = 1; lost <= 3; lost++)
        add_calls(&text, lost, lost + 15);
    assert_repair_notes(&text, "a limit of 16 frames");
}

TEST(kernel_stacks_have_a_limit_too)
{
    struct buffer text = {0};
    buffer_add_text(&text, "f0_[k] 1\n");
    for (int lost = 0; lost <= 3; lost++)
        for (int i = 0; i < 20; i++)
            buffer_printf(&text, "f%d_[k]%s", lost + i, i < 19 ? ";" : " 1\n");
    assert_repair_notes(&text, "a limit of 20 frames; guessed callers for 60.0%");
}

TEST(deep_recursion_is_joined)
{
    struct buffer text = {0};
    for (int depth = 1; depth <= 2000; depth++) {
        buffer_add_text(&text, depth < 2000 ? "main" : "fib");
        for (int i = 1; i < depth; i++)
            buffer_add_text(&text, ";fib");
        buffer_printf(&text, " %d\n", depth < 2000 ? 1 : 500);
    }
    assert_repair_notes(&text, "a limit of 2000 frames; guessed callers for 20.0%");
}

/* Keeps the last `limit` frames of each line, behind a process name. */
static struct buffer cut_lines(struct span lines, size_t limit)
{
    struct buffer cut = {0};
    while (lines.size) {
        struct span line = span_take(&lines, '\n');
        struct span lost = line;
        for (size_t frames = 0; frames < limit && lost.size; frames++)
            lost.size = span_contains(lost, ";") ? span_find_last(lost, ";") : 0;
        line = span_from(line, lost.size + (lost.size > 0));
        buffer_printf(&cut, "node;%.*s\n", (int)line.size, line.at);
    }
    return cut;
}

static double weight_of_shared_lines(struct span truth, struct buffer *result)
{
    double weight = 0;
    for (struct span rest = buffer_span(result); truth.size;) {
        struct span line = span_take(&truth, '\n');
        struct span next = rest;
        while (rest.size && span_compare(span_take(&next, '\n'), line) < 0)
            rest = next;
        uint64_t count = 0;
        if (span_equal(span_head(rest, line.size), line) &&
            span_to_unsigned(span_take_last_word(&line), &count))
            weight += (double)count;
    }
    return weight;
}

TEST(text_written_leaf_first_is_not_taken_for_cut)
{
    struct buffer bytes = load_file("examples/profiles/webpack.folded.gz");
    rk_profile *profile = read_bytes(buffer_span(&bytes), NULL);
    assert_ok(rk_filter(profile, FILTER_WITH(.reverse = true), &error));
    struct buffer reversed = exported(profile, NULL);
    assert_repairs(buffer_text(&reversed), NULL, buffer_text(&reversed));
    buffer_free(&reversed);
    buffer_free(&bytes);
    rk_profile_free(profile);
}

TEST(a_real_profile_is_left_alone_when_whole_and_restored_when_cut)
{
    struct buffer bytes = load_file("examples/profiles/webpack.folded.gz");
    rk_profile *whole = read_bytes(buffer_span(&bytes), NULL);
    struct buffer lines = exported(whole, NULL);
    assert_ok(rk_guess(whole, NULL, &error));
    assert_folded(whole, buffer_text(&lines));
    assert_null(rk_profile_note(whole, 0));

    struct buffer truth = cut_lines(buffer_span(&lines), SIZE_MAX);
    struct buffer cut = cut_lines(buffer_span(&lines), 32);
    rk_profile *profile = read_bytes(buffer_span(&cut), NULL);
    assert_ok(rk_guess(profile, NULL, &error));
    assert_noted(profile, "a limit of 32 frames");
    struct buffer result = exported(profile, NULL);
    assert_true(weight_of_shared_lines(buffer_span(&truth), &result) >
                0.9 * rk_profile_total(whole));

    struct buffer *buffers[] = {&bytes, &lines, &truth, &cut, &result};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    rk_profile_free(whole);
    rk_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markers_are_replaced_by_callers),
        cmocka_unit_test(one_process_never_borrows_from_another),
        cmocka_unit_test(without_evidence_only_all_acts),
        cmocka_unit_test(a_thread_root_that_others_call_is_no_limit),
        cmocka_unit_test(when_all_are_tried_a_depth_marks_none_as_cut),
        cmocka_unit_test(a_given_depth_and_confidence_rule),
        cmocka_unit_test(call_sites_break_ties),
        cmocka_unit_test(callers_that_tie_share_the_weight_in_any_order),
        cmocka_unit_test(both_sides_of_a_differential_are_shared_alike),
        cmocka_unit_test(a_reference_lends_callers_and_no_weight),
        cmocka_unit_test(one_stack_takes_the_caller_of_each_phase),
        cmocka_unit_test(stack_addresses_settle_a_tie),
        cmocka_unit_test(labels_settle_a_tie),
        cmocka_unit_test(guessed_frames_are_no_evidence),
        cmocka_unit_test(inspecting_changes_nothing),
        cmocka_unit_test(a_chart_keeps_its_calls),
        cmocka_unit_test(a_limit_in_bytes_is_found_among_many_true_roots),
        cmocka_unit_test(heavy_stacks_near_a_limit_do_not_hide_it),
        cmocka_unit_test(kernel_stacks_have_a_limit_too),
        cmocka_unit_test(deep_recursion_is_joined),
        cmocka_unit_test(text_written_leaf_first_is_not_taken_for_cut),
        cmocka_unit_test(a_real_profile_is_left_alone_when_whole_and_restored_when_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
