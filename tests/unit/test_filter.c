#include "support.h"

#include "util/demangle.h"

static void assert_filters(const char *text, bool is_chart, const rk_filter_options *options,
                           const char *expected)
{
    rk_profile *profile = read_text(text, READ_WITH(.keep_order = is_chart));
    assert_ok(rk_filter(profile, options, &error));
    assert_folded(profile, expected);
    rk_profile_free(profile);
}

static void assert_fails(const rk_filter_options *options, rk_status status, const char *message)
{
    rk_profile *profile = read_text("a;b 1\na;c 2\n", NULL);
    rk_error error;
    assert_int_equal(rk_filter(profile, options, &error), status);
    assert_contains(error.message, message);
    rk_profile_free(profile);
}

TEST(base_starts_stacks_at_a_frame)
{
    const char *text = "s;work;x;work;y 6\nwork 2\ns;worker 9\ns;flush_[k] 4\n";
    assert_filters(text, false, FILTER_WITH(.base = LIST("work")), "work 2\nwork;y 6\n");
    assert_filters(text, false, FILTER_WITH(.base = LIST("work", "flush"), .base_outermost = true),
                   "flush_[k] 4\nwork 2\nwork;x;work;y 6\n");
}

TEST(patterns_keep_drop_hide_and_rename)
{
    const char *text = "m;a;x 1\nm;b;x 2\nm;b;y 4\n";
    assert_filters(text, false, FILTER_WITH(.focus = LIST("^a", "y")), "m;a;x 1\nm;b;y 4\n");
    assert_filters(text, false, FILTER_WITH(.ignore = LIST("b")), "m;a;x 1\n");
    assert_filters(text, false, FILTER_WITH(.hide = LIST("[ab]")), "m;x 3\nm;y 4\n");
    assert_filters(text, false, FILTER_WITH(.rename = LIST("^(?=[ab])(.)=<$1>", "[xy]=z")),
                   "m;<a>;z 1\nm;<b>;z 6\n");
    assert_filters("a 1\nb 2\n", false, FILTER_WITH(.hide = LIST("a")), "[no stack] 1\nb 2\n");
}

TEST(a_pattern_may_go_back_over_a_long_name)
{
    struct buffer text = {0};
    for (int i = 0; i < 5000; i++)
        buffer_add_text(&text, "ab");
    buffer_add_text(&text, "c 1\nother 2\n");
    assert_filters(buffer_text(&text), false, FILTER_WITH(.ignore = LIST("^(a|b)*c$")),
                   "other 2\n");
    buffer_free(&text);
}

TEST(recursion_folds_and_stacks_turn)
{
    assert_filters("a;b;b;c;b 1\na;b;c;b;b 2\n", false, FILTER_WITH(.fold_recursion = true),
                   "a;b;c;b 3\n");
    assert_filters("a;b;c 1\nd;c 2\n", false, FILTER_WITH(.reverse = true), "c;b;a 1\nc;d 2\n");
    assert_filters("a;--;b;--;c 1\n", false, FILTER_WITH(.annotate_wakers = true),
                   "a;--;b_[w];--;c_[w] 1\n");
}

TEST(a_filter_that_leaves_nothing_is_named)
{
    assert_fails(FILTER_WITH(.focus = LIST("b"), .base = LIST("c")), RK_ERROR_EMPTY, "--base 'c'");
    assert_fails(FILTER_WITH(.focus = LIST("z"), .base = LIST("c")), RK_ERROR_EMPTY, "--focus 'z'");
    assert_fails(FILTER_WITH(.ignore = LIST("a")), RK_ERROR_EMPTY, "--ignore 'a'");
    assert_fails(FILTER_WITH(.hide = LIST(".")), RK_ERROR_EMPTY, "--hide '.'");
    assert_fails(FILTER_WITH(.hide = LIST("z"), .rename = LIST(".=")), RK_ERROR_EMPTY,
                 "--hide and --rename");
    assert_fails(FILTER_WITH(.labels = LIST("k=v")), RK_ERROR_EMPTY, "--label 'k=v'");
    assert_fails(FILTER_WITH(.focus = LIST("(")), RK_ERROR_ARGUMENT, "pattern '('");
    assert_fails(FILTER_WITH(.rename = LIST("a=$3")), RK_ERROR_ARGUMENT, "lacks a group that '$3'");
    assert_fails(FILTER_WITH(.rename = LIST("a")), RK_ERROR_ARGUMENT, "PATTERN=TEXT");
}

TEST(calls_stay_what_they_were)
{
    assert_filters("a;b;x 1\na;b;y 2\n", true, FILTER_WITH(.hide = LIST("[xy]")), "a;b 3\n");
    assert_filters("a;x;b 1\na;y;b 2\n", true, FILTER_WITH(.hide = LIST("[xy]")), "a;b 1\na;b 2\n");
    assert_filters("a;b 1\na;c 1\na;b 2\n", true, FILTER_WITH(.ignore = LIST("c")),
                   "a;b 1\na;b 2\n");
    assert_filters("a;b 1\na;b 2\n", true, FILTER_WITH(.merge_calls = true), "a;b 3\n");
}

TEST(stacks_end_early_and_keep_their_weight)
{
    const char *text = "m;a;b;c 1\nm;a;x;b;d 2\nm 4\n";
    assert_filters(text, false, FILTER_WITH(.max_depth = 2), "m 4\nm;a 3\n");
    assert_filters(text, false, FILTER_WITH(.stop_at = LIST("^b")), "m 4\nm;a;b 1\nm;a;x;b 2\n");
    assert_filters(text, false, FILTER_WITH(.max_depth = 2, .reverse = true),
                   "c;b 1\nd;b 2\nm 4\n");
    assert_filters(text, false, FILTER_WITH(.max_depth = 2, .base = LIST("b")), "b;c 1\nb;d 2\n");
    assert_filters(text, false, FILTER_WITH(.max_depth = 2, .label_roots = LIST("k")),
                   "k=N/A;m 7\n");
    assert_filters(text, false, FILTER_WITH(.stop_at = LIST("a"), .focus = LIST("d")), "m;a 2\n");
    assert_filters("m;a;b 1\nm;a;c 1\nm 0\nm;a;b 1\n", true, FILTER_WITH(.max_depth = 2),
                   "m;a 2\nm 0\nm;a 1\n");
}

TEST(cycles_fold_to_their_first_call)
{
    const rk_filter_options *cycles = FILTER_WITH(.fold_cycles = true);
    assert_filters("m;a;b;a;b;c 1\nm;a;b;c 2\nm;a;b;a 4\nm;b;b 8\n", false, cycles,
                   "m;a 4\nm;a;b;c 3\nm;b 8\n");
    assert_filters("app 1 1.0: 1 cycles:\n\t1 app (/a)\n\t2 main (/a)\n\n", false, cycles,
                   "app;main;app 1\n");
    assert_filters("a;b 1\na;b;a 1\na;b 1\n", true, cycles, "a;b 1\na 1\na;b 1\n");
}

static rk_profile *named(const char *const *names, const char *const *files)
{
    rk_builder *builder = NULL;
    rk_profile *profile = NULL;
    assert_ok(rk_builder_new(&builder, "input", NULL, &error));
    rk_builder_add_sample_type(builder, "samples", "count", 0);
    for (; *names; names++, files++) {
        rk_builder_push_frame(builder, *names, *files, 12, NULL, 0);
        assert_ok(rk_builder_add_sample(builder, (int64_t[]){1}, 1, &error));
    }
    assert_ok(rk_builder_finish(&profile, builder, &error));
    return profile;
}

TEST(a_file_or_a_line_is_added_once)
{
    rk_profile *profile =
        named(LIST("run", "run", "f (a.py:12)"), LIST("db.js", "http.js", "a.py"));
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(rk_filter(profile, FILTER_WITH(.by_file = true, .by_line = true), &error));
        assert_folded(profile, "f (a.py:12) 1\nrun db.js:12 1\nrun http.js:12 1\n");
    }
    rk_profile_free(profile);

    profile = read_text("a 1\n", NULL);
    assert_ok(rk_filter(profile, FILTER_WITH(.by_line = true), &error));
    assert_noted(profile, "--granularity line changes nothing");
    rk_profile_free(profile);
}

TEST(names_are_decoded_or_shortened_on_request)
{
    const char *text = "main;lib`_ZN4kiln4fireEv_[k] 1\n";
    rk_profile *profile = read_text(text, NULL);
    assert_ok(rk_filter(profile, FILTER_WITH(.demangling = RK_DEMANGLE_SUGGEST), &error));
    assert_noted(profile, "--demangle decodes them");
    assert_folded(profile, text);
    rk_profile_free(profile);
    if (demangle_missing())
        assert_fails(FILTER_WITH(.demangling = RK_DEMANGLE_ON), RK_ERROR_ARGUMENT,
                     demangle_missing());
    else
        assert_filters(text, false, FILTER_WITH(.demangling = RK_DEMANGLE_ON),
                       "main;lib`kiln::fire_[k] 1\n");
    assert_filters("a::Shelf<int>::slide(int) 1\na::Shelf<long>::slide(long) 2\n", false,
                   FILTER_WITH(.short_names = true), "Shelf::slide 3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base_starts_stacks_at_a_frame),
        cmocka_unit_test(patterns_keep_drop_hide_and_rename),
        cmocka_unit_test(a_pattern_may_go_back_over_a_long_name),
        cmocka_unit_test(recursion_folds_and_stacks_turn),
        cmocka_unit_test(a_filter_that_leaves_nothing_is_named),
        cmocka_unit_test(calls_stay_what_they_were),
        cmocka_unit_test(stacks_end_early_and_keep_their_weight),
        cmocka_unit_test(cycles_fold_to_their_first_call),
        cmocka_unit_test(a_file_or_a_line_is_added_once),
        cmocka_unit_test(names_are_decoded_or_shortened_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
