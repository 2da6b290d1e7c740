/* The public builder and iterators, and output to a callback. */
#include "support.h"

#include <errno.h>

static rk_builder *new_builder(const rk_collapse_options *options)
{
    rk_builder *builder = NULL;
    assert_ok(rk_builder_new(&builder, "mine", options, &error));
    rk_builder_add_sample_type(builder, "cpu", "milliseconds", 1);
    return builder;
}

static void add_stack(rk_builder *builder, const char *const *names, int64_t value)
{
    for (; *names; names++)
        rk_builder_push_frame(builder, *names, NULL, 0, NULL, 0);
    assert_ok(rk_builder_add_sample(builder, &value, 1, &error));
}

static rk_profile *finished(rk_builder *builder)
{
    rk_profile *profile = NULL;
    assert_ok(rk_builder_finish(&profile, builder, &error));
    return profile;
}

TEST(all_that_goes_in_comes_out)
{
    rk_builder *builder = new_builder(READ_WITH(.keep_call_sites = true, .keep_times = true));
    rk_builder_push_frame(builder, "main", "kiln.c", 7, "kiln", 0);
    rk_builder_push_frame(builder, "read", NULL, 0, NULL, RK_FRAME_KERNEL | RK_FRAME_INLINED);
    rk_builder_add_label(builder, "route", "/bake");
    rk_builder_add_number_label(builder, "bytes", 64, "B");
    rk_builder_set_thread(builder, "oven", 3, 4);
    rk_builder_set_time(builder, 1000, 50);
    assert_ok(rk_builder_add_sample(builder, (int64_t[]){25}, 1, &error));
    rk_profile *profile = finished(builder);
    assert_folded(profile, "main;read 2.5\n");

    const char *texts[2];
    int64_t numbers[2];
    unsigned flags = 0;
    int scale = 0;
    assert_string_equal(rk_sample_type(profile, 0, &texts[0], &scale), "cpu");
    assert_true(scale == 1 && rk_sample_value(profile, 0, 0) == 25);
    rk_stack stack = rk_sample_stack(profile, 0);
    assert_string_equal(rk_stack_frame(profile, stack, NULL, NULL, NULL, &flags), "read");
    assert_int_equal(flags, RK_FRAME_KERNEL | RK_FRAME_INLINED);
    rk_stack_frame(profile, rk_stack_callers(profile, stack), &texts[0], &numbers[0], &texts[1],
                   NULL);
    assert_string_equal(texts[0], "kiln.c");
    assert_string_equal(texts[1], "kiln");
    assert_int_equal(numbers[0], 7);
    assert_string_equal(rk_sample_label(profile, 0, 0, &texts[0], &numbers[0], NULL), "bytes");
    assert_true(!texts[0] && numbers[0] == 64);
    assert_string_equal(rk_sample_label(profile, 0, 1, &texts[0], NULL, NULL), "route");
    assert_string_equal(texts[0], "/bake");
    assert_string_equal(rk_thread(profile, rk_sample_thread(profile, 0), &numbers[0], &numbers[1]),
                        "oven");
    assert_true(numbers[0] == 3 && numbers[1] == 4);
    assert_true(rk_step(profile, 0, NULL, NULL, &numbers[0], &numbers[1], NULL));
    assert_true(numbers[0] == 0 && numbers[1] == 50 && rk_profile_length(profile) == 50);
    rk_profile_free(profile);
}

TEST(an_index_past_the_last_gives_nothing)
{
    rk_profile *profile = read_text("a 1\n", NULL);
    assert_null(rk_sample_type(profile, 1, NULL, NULL));
    assert_null(rk_sample_label(profile, 9, 0, NULL, NULL, NULL));
    assert_null(rk_stack_frame(profile, 9, NULL, NULL, NULL, NULL));
    assert_null(rk_stack_frame(profile, RK_NO_STACK, NULL, NULL, NULL, NULL));
    assert_null(rk_thread(profile, 0, NULL, NULL));
    assert_false(rk_step(profile, 0, NULL, NULL, NULL, NULL, NULL));
    assert_true(!rk_sample_value(profile, 9, 0) && !rk_sample_value(profile, 0, 9));
    assert_true(!rk_sample_stack(profile, 9) && !rk_stack_callers(profile, 9));
    rk_profile_free(profile);
}

TEST(a_built_profile_is_repaired)
{
    rk_builder *builder = new_builder(NULL);
    add_stack(builder, LIST("main", "a", "b", "c", "d"), 10);
    rk_builder_push_truncation(builder);
    add_stack(builder, LIST("a", "b", "c", "d", "e"), 20);
    rk_profile *profile = finished(builder);
    assert_ok(rk_guess(profile, NULL, &error));
    assert_folded(profile, "main;a;b;c;d 1\nmain;a;b;c;d;e 2\n");
    rk_profile_free(profile);
}

TEST(a_tracer_can_part_two_calls)
{
    rk_builder *builder = new_builder(READ_WITH(.keep_order = true));
    add_stack(builder, LIST("main", "bake"), 10);
    add_stack(builder, LIST("main", "bake"), 10);
    rk_builder_set_continued_calls(builder, 1);
    add_stack(builder, LIST("main", "bake"), 50);
    rk_profile *profile = finished(builder);
    assert_folded(profile, "main;bake 2\nmain;bake 5\n");
    rk_profile_free(profile);
}

static void assert_misuse(rk_builder *builder, size_t count, const char *message)
{
    rk_error error;
    assert_int_equal(rk_builder_add_sample(builder, (int64_t[]){1, 1}, count, &error),
                     RK_ERROR_ARGUMENT);
    assert_contains(error.message, message);
    rk_builder_free(builder);
}

TEST(misuse_is_reported_by_the_next_call_that_can)
{
    assert_misuse(new_builder(NULL), 2, "mine: a sample needs one value for each sample type");
    rk_builder *builder = new_builder(NULL);
    rk_builder_push_frame(builder, NULL, NULL, 0, NULL, 0);
    assert_misuse(builder, 1, "needs a name");
    builder = new_builder(NULL);
    rk_builder_push_frame(builder, "a", NULL, 0, NULL, RK_FRAME_GUESSED);
    assert_misuse(builder, 1, "flag");
    builder = new_builder(NULL);
    rk_builder_set_addresses(builder, 1, 2);
    assert_misuse(builder, 1, "addresses follow");
    builder = new_builder(NULL);
    add_stack(builder, LIST("a"), 1);
    rk_builder_set_time(builder, 1, 1);
    assert_misuse(builder, 1, "either every sample has a time");

    rk_profile *profile = NULL;
    assert_int_equal(rk_builder_finish(&profile, new_builder(NULL), NULL), RK_ERROR_EMPTY);
}

/* It takes three bytes at a time, as a socket might. */
static ptrdiff_t collect(void *text, const void *bytes, size_t size)
{
    struct span taken = span_head((struct span){bytes, size}, 3);
    buffer_add(text, taken);
    return (ptrdiff_t)taken.size;
}

static ptrdiff_t refuse(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    errno = ENOSPC;
    return -1;
}

TEST(every_output_can_go_to_a_function)
{
    rk_profile *profile = read_text("main;bake 3\n", NULL);
    rk_tree *tree = NULL;
    rk_picture *picture = NULL;
    rk_report *report = NULL;
    rk_color_map *map = NULL;
    struct buffer text = {0};
    assert_ok(rk_color_map_parse(&map, "cool->rgb(1,2,3)\n", 17, "map", &error));
    assert_ok(rk_report_build(&report, profile, NULL, &error));
    assert_ok(rk_tree_build(&tree, profile, NULL, &error));
    assert_ok(rk_layout(&picture, tree, NULL, &error));

    assert_ok(rk_export_stream(profile, collect, &text, NULL, &error));
    assert_string_equal(buffer_text(&text), "main;bake 3\n");
    assert_ok(rk_color_map_write_stream(map, collect, &text, &error));
    assert_contains(buffer_text(&text), "cool->rgb(1,2,3)\n");
    assert_ok(rk_guess_stream(profile, collect, &text, NULL, &error));
    assert_contains(buffer_text(&text), "\"version\"");
    assert_ok(rk_report_write_stream(report, RK_REPORT_MARKDOWN, collect, &text, &error));
    assert_contains(buffer_text(&text), "`bake`");
    assert_ok(rk_render_stream(picture, collect, &text, NULL, &error));
    assert_contains(buffer_text(&text), "</svg>");

    rk_error error;
    assert_int_equal(rk_render_stream(picture, refuse, NULL, NULL, &error), RK_ERROR_IO);
    assert_contains(error.message, strerror(ENOSPC));
    rk_color_map_free(map);
    rk_report_free(report);
    rk_picture_free(picture);
    rk_tree_free(tree);
    rk_profile_free(profile);
    buffer_free(&text);
}

TEST(unknown_versions_and_values_are_refused)
{
    rk_guess_options guess;
    assert_int_equal(rk_guess_options_init(&guess, 99), RK_ERROR_ARGUMENT);
    assert_int_equal(rk_guess_options_init(&guess, 1), RK_OK);
    assert_true(guess.version == 1 && guess.context == -1);
    rk_profile *profile = read_text("a 1\n", NULL);
    guess.mode = (rk_repair)3;
    assert_int_equal(rk_guess(profile, &guess, NULL), RK_ERROR_ARGUMENT);
    assert_int_equal(rk_export(profile, stdout, EXPORT_WITH(.format = (rk_export_format)2), NULL),
                     RK_ERROR_ARGUMENT);
    assert_int_equal(rk_filter(profile, &(rk_filter_options){.version = 99}, NULL),
                     RK_ERROR_ARGUMENT);
    rk_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_that_goes_in_comes_out),
        cmocka_unit_test(an_index_past_the_last_gives_nothing),
        cmocka_unit_test(a_built_profile_is_repaired),
        cmocka_unit_test(a_tracer_can_part_two_calls),
        cmocka_unit_test(misuse_is_reported_by_the_next_call_that_can),
        cmocka_unit_test(every_output_can_go_to_a_function),
        cmocka_unit_test(unknown_versions_and_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
