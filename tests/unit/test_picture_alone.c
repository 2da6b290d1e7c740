/* What a picture tells someone who has nothing else: its header, height, labels and colours. */
#include "picture_support.h"

#include "layout/design.h"

static rk_picture *drawn_text(const char *text, const rk_layout_options *layout)
{
    return drawn(read_text(text, NULL), layout);
}

static bool have_one_hue(const rk_picture *picture, const char *first, const char *second)
{
    struct color a = box_named(picture, first, 0)->fill;
    struct color b = box_named(picture, second, 0)->fill;
    return abs(a.red - b.red) < 42 && abs(a.green - b.green) < 42 && abs(a.blue - b.blue) < 42;
}

TEST(the_header_says_what_was_measured)
{
    rk_profile *profile = read_text("inuse_space/bytes\nm;a 2097152\nm;b 5\n", NULL);
    assert_ok(rk_filter(profile, FILTER_WITH(.focus = LIST("^a")), &error));
    profile->provenance.duration_nanos = 125400000000;
    rk_picture *picture = drawn(profile, NULL);
    assert_string_equal(picture_text(picture, picture->title), "Flame Graph: input");
    assert_says(picture, "inuse_space: 2 MiB · over 125 s · --focus ^a");
    rk_picture_free(picture);

    picture = drawn_text("a 1\n", LAYOUT_WITH(.plain = true));
    assert_string_equal(picture_text(picture, picture->title), "Flame Graph");
    assert_string_equal(picture_text(picture, box_named(picture, "a", 0)->label), "a");
    rk_picture_free(picture);
}

TEST(a_long_run_of_recursion_is_one_band)
{
    struct buffer text = {0};
    for (int i = 1; i <= 100; i++) {
        buffer_add_text(&text, "main;");
        add_repeated(&text, "expr;term;atom;", 3 * i);
        buffer_add_text(&text, "leaf 1\n");
    }
    rk_picture *picture = drawn_text(buffer_text(&text), NULL);
    assert_says(picture, "expr → term → atom ×300");
    assert_says(picture, "1 run of recursion drawn as a band");
    assert_says(picture, "leaf · 100.0%");
    assert_true(box_named(picture, "leaf", 99)->place.y ==
                box_named(picture, "expr", 0)->place.y - 17);
    rk_picture_free(picture);

    picture = drawn_text(buffer_text(&text), LAYOUT_WITH(.frame_height = 17));
    assert_true(picture->height > 900 * 17 && !says(picture, "Shortened"));
    rk_picture_free(picture);
    buffer_free(&text);
}

TEST(a_deep_picture_keeps_the_rows_where_weight_forks_and_ends)
{
    struct buffer text = {0};
    for (int side = 0; side < 2; side++) {
        for (int depth = 0; depth < 5000; depth++)
            buffer_printf(&text, "%s%d;", side && depth >= 3000 ? "right" : "f", depth);
        buffer_add_text(&text, "leaf 1\n");
    }
    rk_picture *picture = drawn_text(buffer_text(&text), NULL);
    assert_true(picture->height < 1300);
    assert_says(picture, "right3000 · 50.0%");
    assert_says(picture, "leaf · 50.0%");
    assert_says(picture, "4,954 of 5,002 rows drawn flat");
    rk_picture_free(picture);
    buffer_free(&text);
}

TEST(no_shape_of_profile_is_over_2400_pixels_high)
{
    for (uint64_t round = 1; round <= 30; round++) {
        uint64_t seed = round;
        struct buffer text = {0};
        uint32_t names = 1 + random_below(&seed, 6);
        for (uint32_t stacks = 1 + random_below(&seed, 40); stacks; stacks--) {
            for (uint32_t depth = random_below(&seed, 2000); depth; depth--)
                buffer_printf(&text, "f%u;", random_below(&seed, names));
            buffer_printf(&text, "leaf %u\n", 1 + random_below(&seed, 100));
        }
        rk_picture *picture =
            drawn(read_text(buffer_text(&text), READ_WITH(.keep_order = round % 2)), NULL);
        assert_true(picture->height <= 2400);
        rk_picture_free(picture);
        buffer_free(&text);
    }
}

TEST(a_label_loses_the_least_that_lets_it_fit)
{
    const char *text = "kiln::Shelf<std::vector<int>, std::allocator<int> >::slide(long, long) 30\n"
                       "a_long_function (lib/kiln/shelf.py:3) 10\nrest 60\n";
    rk_picture *picture = drawn_text(text, NULL);
    assert_says(picture, "kiln::Shelf::slide(long, long) · 30.0%");
    assert_says(picture, "std::allocator<int> >::slide(long, long) (30 samples");
    assert_string_equal(picture_text(picture, picture->boxes.at[1].label), "a_long_function");
    rk_picture_free(picture);
}

TEST(a_search_counts_recursion_once_and_narrow_frames_too)
{
    const char *text = "m;f;f;f 2000\nm;g;f 1\nm;h(int 999\nm 7000\n";
    rk_picture *picture =
        drawn_text(text, LAYOUT_WITH(.search = "^f", .min_width = 1, .search_color = "#00f"));
    assert_says(picture, "Search for ^f matched 20.0%");
    assert_true(color_equal(box_named(picture, "f", 2)->fill, RGB(0x0000ff)));
    assert_false(color_equal(box_named(picture, "m", 0)->fill, RGB(0x0000ff)));
    assert_true(
        color_equal(vec_last(&picture->layers[LAYER_SILHOUETTE].patches).color, RGB(0x0000ff)));
    assert_true(rk_layout_min_share(LAYOUT_WITH(.search = "f", .min_width = 1)) == 0);
    rk_picture_free(picture);

    picture = drawn_text(text, LAYOUT_WITH(.search = "h(int"));
    assert_says(picture, "matched 10.0%");
    rk_picture_free(picture);

    picture = drawn_text("m;[libc.so.6] 1\nm;close 19\n", LAYOUT_WITH(.search = "[libc.so.6]"));
    assert_says(picture, "matched 5.0%");
    rk_picture_free(picture);
}

static rk_status lay_out(const char *text, const rk_layout_options *layout)
{
    rk_profile *profile = read_text(text, NULL);
    rk_tree *tree = NULL;
    rk_picture *picture = NULL;
    assert_ok(rk_tree_build(&tree, profile, NULL, &error));
    rk_status status = rk_layout(&picture, tree, layout, NULL);
    rk_picture_free(picture);
    rk_tree_free(tree);
    rk_profile_free(profile);
    return status;
}

TEST(bad_arguments_are_refused)
{
    rk_profile *other = read_text("a 1\nb 2\n", NULL);
    assert_int_equal(lay_out("a 1\nb 2\n", LAYOUT_WITH(.embed = other)), RK_OK);
    assert_int_equal(lay_out("a 2\nb 1\n", LAYOUT_WITH(.embed = other)), RK_ERROR_ARGUMENT);
    assert_int_equal(lay_out("a 1\n", LAYOUT_WITH(.search = "(")), RK_ERROR_ARGUMENT);
    assert_int_equal(lay_out("a 1\n", LAYOUT_WITH(.shading = (rk_shading)99)), RK_ERROR_ARGUMENT);

    rk_tree *tree = NULL;
    assert_ok(rk_tree_build(&tree, other, NULL, &error));
    assert_null(rk_node_name(tree, 3));
    assert_int_equal(rk_node_parent(tree, UINT32_MAX), RK_ROOT);
    assert_true(isnan(rk_node_measure(tree, 3, RK_MEASURE_TOTAL)));
    assert_true(isnan(rk_node_measure(tree, 1, (rk_measure)99)));
    rk_tree_free(tree);
    rk_profile_free(other);
}

static void assert_module(const char *name, const char *module)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s 1\n", name);
    rk_picture *picture = drawn_text(buffer_text(&text), LAYOUT_WITH(.shading = RK_SHADE_MODULE));
    assert_string_equal(picture_text(picture, picture->layers[LAYER_LEGEND].captions.at[0].text),
                        module);
    rk_picture_free(picture);
    buffer_free(&text);
}

TEST(a_name_tells_its_module)
{
    assert_module("java/util/concurrent/Future.get_[j]", "java/util");
    assert_module("org.kiln.oven.heat.Shelf.slide", "org.kiln.oven");
    assert_module("example.org/kiln/oven/heat.(*Shelf).Slide", "example.org/kiln/oven");
    assert_module("net/http.serverHandler.ServeHTTP", "net/http");
    assert_module("main.bake.func1", "main");
    assert_module("<kiln::Shelf as core::ops::Drop>::drop", "kiln");
    assert_module("libc.so.6`malloc", "libc.so.6");
    assert_module("get (/usr/lib/python3.11/site-packages/kiln/api.py:3)", "kiln");
    assert_module("loads (/usr/lib/python3.11/json/decoder.py:3)", "python3.11");
    assert_module("bake (oven/heat.py:3)", "oven");
    assert_module("bake /srv/node_modules/@kiln/core/lib/a.js:3", "@kiln/core");
    assert_module("read_[k]", "kernel");
    assert_module("send.isra.0", "no module is known");
}

TEST(colours_go_by_what_the_readers_know)
{
    const char *perf =
        "kiln 1 1.0: 1 cycles:\n\t1 do_read ([kernel.kallsyms])\n\t2 read (/lib/libc.so.6)\n"
        "\t3 load (/bin/kiln)\n\t4 main (/bin/kiln)\n\n";
    rk_picture *picture = drawn_text(perf, LAYOUT_WITH(.shading = RK_SHADE_MODULE));
    assert_true(have_one_hue(picture, "load", "main"));
    assert_false(have_one_hue(picture, "load", "read") || have_one_hue(picture, "read", "do_read"));
    assert_says(picture, "libc.so.6");
    rk_picture_free(picture);

    picture = drawn_text(perf, NULL);
    assert_true(box_named(picture, "do_read", 0)->fill.blue > 220);
    rk_picture_free(picture);

    const char *v8 =
        "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"},\"children\":[2]},"
        "{\"id\":2,\"callFrame\":{\"functionName\":\"bake\",\"url\":\"file:///a.js\"}}],"
        "\"startTime\":0,\"endTime\":9,\"samples\":[2,2],\"timeDeltas\":[1,4]}";
    rk_palette *palette = NULL;
    assert_ok(rk_palette_builtin(&palette, "js", &error));
    picture = drawn_text(v8, LAYOUT_WITH(.palette = palette));
    assert_true(box_named(picture, "bake", 0)->fill.green >
                box_named(picture, "bake", 0)->fill.red);
    rk_picture_free(picture);
    rk_palette_free(palette);
}

TEST(a_noncharacter_does_not_fail_a_picture)
{
    rk_profile *profile = read_text("a\xef\xb7\x90z;b\xf0\x9f\xbf\xbe 1\n", NULL);
    for (rk_image_format format = RK_IMAGE_PNG; format <= RK_IMAGE_PDF; format++) {
        struct buffer image = rendered(profile, LAYOUT_WITH(.title = "\xef\xb7\x90"), format);
        assert_true(image.size > 1000);
        buffer_free(&image);
    }
    rk_profile_free(profile);
}

TEST(a_differential_greys_noise_and_marks_new_and_vanished_code)
{
    rk_profile *profile = read_text(
        "m;same 2000 2040\nm;slow 2000 6000\nm;fresh 0 1000\nm;old 1000 0\nm;rare 0 20\n", NULL);
    profile->comparison.verdict =
        (struct verdict){.is_known = true,
                         .names = {symbols_add_string(&profile->symbols, SPAN("ci/old/cpu")),
                                   symbols_add_string(&profile->symbols, SPAN("ci/new/cpu"))},
                         .text = symbols_add_string(&profile->symbols, SPAN("Gate failed")),
                         .runs = {2, 2},
                         .baseline_factor = 1,
                         .noise = {.sampling = 25}};
    rk_picture *picture = drawn(profile, NULL);
    assert_says(picture, "Differential Flame Graph: old/cpu → new/cpu");
    assert_says(picture,
                "2,500 samples (mean of 2 runs) → 4,530 samples (mean of 2 runs) · Gate failed");
    assert_says(picture, "slow · +2,000 samples");
    assert_true(color_equal(box_named(picture, "same", 0)->fill, NEUTRAL_COLOR));
    assert_true(color_equal(box_named(picture, "rare", 0)->fill, NEUTRAL_COLOR));
    assert_true(color_equal(box_named(picture, "slow", 0)->fill, GREW_COLOR));
    const struct picture_layer *marks = &picture->layers[LAYER_MARKS];
    assert_int_equal(marks->patches.count, 2);
    assert_true(marks->patches.at[0].place.x == box_named(picture, "fresh", 0)->place.x);
    assert_true(color_equal(marks->patches.at[1].color, GONE_COLOR));
    rk_picture_free(picture);
}

TEST(the_header_says_when_before_was_scaled)
{
    rk_profile *profile = read_text("a 100 50\nb 100 30\n", NULL);
    profile->comparison.verdict = (struct verdict){.is_known = true, .baseline_factor = 0.3};
    rk_picture *picture = drawn(profile, NULL);
    assert_says(picture, "200 samples → 80 samples · changes count from 0.3 × before");
    assert_says(picture, "a · +20 samples");
    assert_true(color_equal(box_named(picture, "b", 0)->fill, NEUTRAL_COLOR));
    rk_picture_free(picture);
}

TEST(a_small_change_is_faint_even_if_it_is_the_largest)
{
    rk_picture *picture = drawn_text("a 1000 1010\nb 1000 990\n", NULL);
    assert_true(box_named(picture, "a", 0)->fill.green > 170);
    rk_picture_free(picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_header_says_what_was_measured),
        cmocka_unit_test(a_long_run_of_recursion_is_one_band),
        cmocka_unit_test(a_deep_picture_keeps_the_rows_where_weight_forks_and_ends),
        cmocka_unit_test(no_shape_of_profile_is_over_2400_pixels_high),
        cmocka_unit_test(a_label_loses_the_least_that_lets_it_fit),
        cmocka_unit_test(a_search_counts_recursion_once_and_narrow_frames_too),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(a_name_tells_its_module),
        cmocka_unit_test(colours_go_by_what_the_readers_know),
        cmocka_unit_test(a_noncharacter_does_not_fail_a_picture),
        cmocka_unit_test(a_differential_greys_noise_and_marks_new_and_vanished_code),
        cmocka_unit_test(the_header_says_when_before_was_scaled),
        cmocka_unit_test(a_small_change_is_faint_even_if_it_is_the_largest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
