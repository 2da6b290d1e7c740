/* Charts: lanes, times, and which boxes are one call. */
#include "picture_support.h"

static void add_call(struct buffer *trace, const char *name, int thread, int64_t start,
                     int64_t length)
{
    buffer_printf(trace,
                  "%c{\"ph\":\"X\",\"name\":\"%s\",\"pid\":1,\"tid\":%d,\"ts\":%jd,\"dur\":%jd}",
                  trace->size ? ',' : '[', name, thread, (intmax_t)start, (intmax_t)length);
}

static rk_profile *read_trace(struct buffer *trace)
{
    buffer_add_char(trace, ']');
    rk_profile *profile = read_text(buffer_text(trace), READ_WITH(.keep_order = true));
    buffer_free(trace);
    return profile;
}

/* perf samples one a millisecond from `from` up to `to`, each of a thousand cycles. */
static void add_samples(struct buffer *text, const char *thread, const char *name, int from, int to)
{
    for (int time = from; time < to; time++)
        buffer_printf(text, "%s %d.%03d000: 1000 cycles:\n\t1 %s (/bin/kiln)\n\n", thread,
                      50 + time / 1000, time % 1000, name);
}

static rk_picture *drawn_samples(struct buffer *text)
{
    rk_picture *picture = drawn(read_text(buffer_text(text), READ_WITH(.keep_order = true)), NULL);
    buffer_free(text);
    return picture;
}

TEST(threads_share_an_axis_of_time_though_the_weights_are_cycles)
{
    struct buffer text = {0};
    add_samples(&text, "oven 11", "bake", 0, 100);
    add_samples(&text, "fan 12", "cool", 100, 300);
    add_samples(&text, "oven 11", "bake", 300, 400);
    rk_picture *picture = drawn_samples(&text);
    assert_says(picture, "cool (200,000 cycles, 50.00%; start 100 ms, end 300 ms, length 200 ms)");
    assert_says(picture, "oven (11) · busy 200 ms of 400 ms");
    assert_says(picture, "all · 400 ms · busy 400 ms on 2 threads");
    assert_true(box_named(picture, "cool", 0)->place.x == 305);
    assert_true(box_named(picture, "bake", 1)->place.x == 895);
    assert_true(box_named(picture, "bake", 1)->place.y == box_named(picture, "bake", 0)->place.y);
    assert_true(box_named(picture, "cool", 0)->place.y < box_named(picture, "bake", 0)->place.y);
    rk_picture_free(picture);
}

TEST(a_pause_between_samples_does_not_make_two_calls)
{
    struct buffer text = {0};
    add_samples(&text, "oven 11", "bake", 0, 4000);
    add_samples(&text, "oven 11", "bake", 4004, 8000);
    rk_picture *picture = drawn_samples(&text);
    assert_true(
        color_equal(box_named(picture, "bake", 0)->fill, box_named(picture, "bake", 1)->fill));
    assert_false(says(picture, "two calls"));
    rk_picture_free(picture);
}

/* Of every 12 ms, the thread runs for 4. Each stack is `callers` deep. */
static void add_time_slices(struct buffer *text, const char *name, int from, int to, int callers)
{
    for (int time = from; time < to; time += time % 12 ? 10 : 2) {
        buffer_printf(text, "oven 11 %d.%03d000: 2000000 cpu-clock:\n\t1 %s (/bin/kiln)\n",
                      50 + time / 1000, time % 1000, name);
        for (int depth = 0; depth < callers; depth++)
            buffer_printf(text, "\t1 caller%d (/bin/kiln)\n", depth);
        buffer_add_char(text, '\n');
    }
}

TEST(the_phases_of_a_thread_that_is_often_preempted_have_tags)
{
    for (int callers = 1; callers <= 31; callers += 30) {
        struct buffer text = {0};
        add_time_slices(&text, "knead", 0, 600, callers);
        add_time_slices(&text, "glaze", 600, 696, callers);
        add_time_slices(&text, "knead", 696, 1200, callers);
        rk_picture *picture = drawn_samples(&text);
        assert_says(picture, "knead · 200 ms");
        assert_says(picture, "knead · 168 ms");
        const caption_vec *tags = &picture->layers[LAYER_MARKS].captions;
        assert_string_equal(picture_text(picture, tags->at[1].text), "glaze");
        assert_true(box_named(picture, "knead", 0)->place.width < 4.1);
        assert_says(picture, "gap: no samples");
        assert_false(says(picture, "two calls"));
        rk_picture_free(picture);
    }
}

TEST(busy_time_is_the_sum_of_weights_of_time_however_the_timer_jitters)
{
    struct buffer text = {0};
    for (int time = 0; time < 1000; time += 5)
        buffer_printf(&text, "oven 11 50.%03d000: 4000000 cpu-clock:\n\t1 bake (/kiln)\n\n", time);
    rk_picture *picture = drawn_samples(&text);
    assert_says(picture, "busy 800 ms of 999 ms");
    assert_int_equal(picture->boxes.count, 3);
    rk_picture_free(picture);
}

TEST(sparse_samples_are_not_drawn_long_unless_they_are_regular)
{
    struct buffer text = {0};
    for (int i = 0; i < 20; i++)
        add_samples(&text, "oven 11", "bake", 50 * i * i, 50 * i * i + 1);
    rk_picture *picture = drawn_samples(&text);
    assert_says(picture, "busy 0.2 s of");
    rk_picture_free(picture);

    for (int i = 0; i < 20; i++)
        add_samples(&text, "oven 11", "bake", 1000 * i, 1000 * i + 1);
    picture = drawn_samples(&text);
    assert_says(picture, "busy 20 s of 20 s");
    rk_picture_free(picture);
}

TEST(neighbouring_calls_differ_however_many_stand_in_a_row)
{
    struct buffer trace = {0};
    for (int64_t i = 0; i < 500; i++)
        add_call(&trace, "bake", 1, 100 * i, 99);
    rk_picture *picture = drawn(read_trace(&trace), NULL);
    assert_int_equal(picture->boxes.count, 501);
    for (size_t i = 2; i < picture->boxes.count; i++)
        assert_true(abs(picture->boxes.at[i].fill.red - picture->boxes.at[i - 1].fill.red) > 50);
    assert_says(picture, "bake ×500");
    rk_picture_free(picture);
}

TEST(calls_below_a_pixel_are_combed_and_a_lone_one_still_shows)
{
    struct buffer trace = {0};
    for (int64_t i = 0; i < 5000; i++)
        add_call(&trace, "bake", 1, 10 * i, 10);
    add_call(&trace, "blink", 2, 20000, 1);
    rk_picture *picture = drawn(read_trace(&trace), NULL);
    const struct picture_layer *layer = &picture->layers[LAYER_SILHOUETTE];
    assert_int_equal(layer->patches.count, 3);
    assert_int_equal(layer->patches.at[1].paint, PAINT_COMB);
    assert_true(layer->patches.at[2].place.x == 482 && layer->patches.at[2].place.width > 0);
    assert_says(picture, "bake ×5,000");
    rk_picture_free(picture);
}

TEST(the_parts_of_a_call_are_marked_as_one)
{
    struct buffer trace = {0};
    add_call(&trace, "parse", 1, 0, 60000);
    add_call(&trace, "lex", 1, 40000, 50000);
    rk_picture *picture = drawn(read_trace(&trace), NULL);
    assert_says(picture,
                "length 20 ms; part 1 of 2 of one call: start 40 ms, end 90 ms, length 50 ms");
    assert_says(picture, "length 30 ms; part 2 of 2 of one call");
    assert_int_equal(picture->layers[LAYER_MARKS].patches.count, 2);
    rk_picture_free(picture);
}

TEST(a_range_of_time_is_not_called_the_recording)
{
    struct buffer trace = {0};
    add_call(&trace, "bake", 1, 0, 900000);
    rk_profile *profile = read_trace(&trace);
    assert_ok(rk_filter(profile, FILTER_WITH(.time = "0.1..0.3"), &error));
    rk_picture *picture = drawn(profile, NULL);
    assert_says(picture, " · over 200 ms · --time 0.1..0.3");
    rk_picture_free(picture);
}

TEST(long_times_are_in_seconds)
{
    struct buffer trace = {0};
    add_call(&trace, "load", 1, 0, 4100500000);
    add_call(&trace, "bake", 1, 4100500000, 125400000);
    rk_picture *picture = drawn(read_trace(&trace), NULL);
    assert_says(picture, "bake (125.4 s, 2.97%; start 4,100.5 s, end 4,225.9 s, length 125.4 s)");
    assert_false(says(picture, " min") || says(picture, " h"));
    rk_picture_free(picture);
}

TEST(deep_in_a_recording_the_ruler_has_one_offset_and_short_ticks)
{
    struct buffer trace = {0};
    add_call(&trace, "bake", 1, 0, 7200000000);
    rk_profile *profile = read_trace(&trace);
    profile->timeline.extent = profile->timeline.times.at[0] =
        (struct interval){3600250000000, 10000000};
    rk_picture *picture = drawn(profile, NULL);
    const caption_vec *ticks = &picture->layers[LAYER_RULER].captions;
    assert_string_equal(picture_text(picture, ticks->at[0].text), "3,600.25 s");
    assert_string_equal(picture_text(picture, ticks->at[2].text), "+2 ms");
    assert_says(picture, "start 3,600,250 ms, end 3,600,260 ms");
    rk_picture_free(picture);
}

TEST(the_labels_of_a_ruler_never_run_together)
{
    const rk_layout_options *layout = LAYOUT_WITH(.count_name = "instructions that were retired");
    rk_picture *picture =
        drawn(read_text("bake 9000000000000\n", READ_WITH(.keep_order = true)), layout);
    const caption_vec *ticks = &picture->layers[LAYER_RULER].captions;
    assert_true(ticks->count > 2);
    for (size_t i = 1; i < ticks->count; i++)
        assert_true(ticks->at[i].x - ticks->at[i - 1].x >
                    6.0 * (double)strlen(picture_text(picture, ticks->at[i - 1].text)));
    rk_picture_free(picture);
}

static rk_profile *read_many_threads(void)
{
    struct buffer trace = {0};
    for (int thread = 1; thread <= 1000; thread++)
        for (int depth = 0; depth < 10; depth++)
            add_call(&trace, "bake", thread, depth, 1000 + thread - 2 * depth);
    return read_trace(&trace);
}

TEST(of_a_thousand_threads_the_busiest_are_drawn)
{
    rk_picture *picture = drawn(read_many_threads(), NULL);
    assert_true(picture->height <= 2400);
    assert_says(picture, "32 busiest threads shown, 968 left out");
    assert_true(says(picture, "969 ·") && !says(picture, "968 ·"));
    rk_picture_free(picture);

    picture = drawn(read_many_threads(), LAYOUT_WITH(.frame_height = 16));
    assert_int_equal(picture->layers[LAYER_LANES].captions.count, 1000);
    rk_picture_free(picture);
}

TEST(a_call_is_guessed_only_while_its_samples_are)
{
    rk_profile *profile =
        read_text("m;a;b 2\n[truncated];a;c 3\nm;a 5\n", READ_WITH(.keep_order = true));
    assert_ok(rk_guess(profile, NULL, &error));
    rk_picture *picture = drawn(profile, NULL);
    assert_contains(picture_text(picture, box_named(picture, "m", 0)->tooltip),
                    "length 10 samples; 30% guessed, by ");
    assert_null(strstr(picture_text(picture, box_named(picture, "a", 0)->tooltip), "guessed"));
    rk_picture_free(picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_an_axis_of_time_though_the_weights_are_cycles),
        cmocka_unit_test(a_pause_between_samples_does_not_make_two_calls),
        cmocka_unit_test(the_phases_of_a_thread_that_is_often_preempted_have_tags),
        cmocka_unit_test(busy_time_is_the_sum_of_weights_of_time_however_the_timer_jitters),
        cmocka_unit_test(sparse_samples_are_not_drawn_long_unless_they_are_regular),
        cmocka_unit_test(neighbouring_calls_differ_however_many_stand_in_a_row),
        cmocka_unit_test(calls_below_a_pixel_are_combed_and_a_lone_one_still_shows),
        cmocka_unit_test(the_parts_of_a_call_are_marked_as_one),
        cmocka_unit_test(a_range_of_time_is_not_called_the_recording),
        cmocka_unit_test(long_times_are_in_seconds),
        cmocka_unit_test(deep_in_a_recording_the_ruler_has_one_offset_and_short_ticks),
        cmocka_unit_test(the_labels_of_a_ruler_never_run_together),
        cmocka_unit_test(of_a_thousand_threads_the_busiest_are_drawn),
        cmocka_unit_test(a_call_is_guessed_only_while_its_samples_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
