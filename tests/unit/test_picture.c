/* Layout and render, judged by the files that they make. */
#include "support.h"

static void assert_drawn(const char *text, const rk_layout_options *layout, const char *part)
{
    rk_profile *profile = read_text(text, NULL);
    struct buffer svg = rendered(profile, layout, RK_IMAGE_SVG);
    assert_contains(buffer_text(&svg), part);
    buffer_free(&svg);
    rk_profile_free(profile);
}

TEST(weights_are_exact_and_in_human_units)
{
    assert_drawn("a 400000000000000001\n", NULL, "a (400,000,000,000,000,001 samples, 100.00%)");
    assert_drawn("cpu/nanoseconds\na 1240000000\n", NULL, "a (1.24 s, 100.00%)");
    assert_drawn("space/bytes\na 39950000\n", NULL, "a (38.1 MiB, 100.00%)");
    assert_drawn("a 0.25\nb 0.75\n", NULL, "a (0.25 samples, 25.00%)");
    assert_drawn("cpu/count\na -3\nb 1\n", NULL, "a (0 cpu, 0.00%; before: 3 cpu");
}

TEST(labels_lose_their_qualifiers_first)
{
    const char *text =
        "kiln::oven::Shelf<a::b>::slide 10\nsrc/kiln/a_rather_long_name.py 10\nrest 80\n";
    assert_drawn(text, NULL, ">Shelf::slide</text>");
    assert_drawn(text, NULL, ">a_rather_long_na…</text>");
    assert_drawn(text, LAYOUT_WITH(.truncate_right = true), ">kiln::oven::Shel…</text>");
}

TEST(an_ending_is_not_a_names_last_part)
{
    assert_drawn("send_all_the_segments.isra.0 10\nrest 90\n", NULL, ">send_all_the_seg…</text>");
    assert_drawn("src/a_rather_long_name.cpp 10\nrest 90\n", NULL, ">a_rather_long_na…</text>");
    assert_drawn("a_rather_long_name.partial 10\nrest 90\n", NULL, ">partial</text>");
}

TEST(the_root_has_its_label_however_large_the_total)
{
    assert_drawn("a 1\n", LAYOUT_WITH(.total = 1000), ">all · 1 samples</text>");
}

TEST(rows_grow_with_a_large_font)
{
    assert_drawn("bake 1\n", LAYOUT_WITH(.font_size = 20), ">bake · 100.0%</text>");
}

TEST(deep_narrow_rows_are_flat_unless_a_height_is_given)
{
    struct buffer text = {0};
    for (int i = 0; i < 40; i++)
        buffer_add_text(&text, "f;");
    buffer_add_text(&text, "leaf 1\nrest 99\n");
    assert_drawn(buffer_text(&text), NULL, "width=\"1200\" height=\"592\"");
    assert_drawn(buffer_text(&text), LAYOUT_WITH(.frame_height = 17),
                 "width=\"1200\" height=\"808\"");
    buffer_free(&text);
}

static void assert_palette_refused(const char *text, const char *message)
{
    rk_palette *palette = NULL;
    rk_error error;
    assert_int_not_equal(rk_palette_parse(&palette, text, strlen(text), "mine", &error), RK_OK);
    assert_contains(error.message, message);
}

TEST(a_palette_is_ramps_and_rules)
{
    struct buffer file = load_file("golden/frozen/version-1.palette");
    rk_palette *palette = NULL;
    assert_ok(rk_palette_parse(&palette, file.at, file.size, "mine", &error));
    assert_drawn("kiln::bake 1\n", LAYOUT_WITH(.palette = palette),
                 "fill=\"rgb(10,20,30)\" rx=\"2\"/><text x=\"13\" y=\"74.85\" fill=\"#fff\">");
    rk_palette_free(palette);
    buffer_free(&file);

    assert_palette_refused("otherwise red\n", "starts with 'rekindle-palette 1'");
    assert_palette_refused("rekindle-palette 2\n", "needs a later rekindle");
    assert_palette_refused("rekindle-palette 1\r\n\r\nramp a 200+60*v1 0 0\r\n",
                           "mine: line 3: '200+60*v1'");
    assert_palette_refused("rekindle-palette 1\nrule teal x\n", "no ramp is called 'teal'");
    assert_palette_refused("rekindle-palette 1\n", "'otherwise RAMP' is missing");
}

TEST(the_same_picture_is_the_same_bytes_in_every_format)
{
    static const char *const signatures[] = {"<?xml", "\x1f\x8b", "<!DOCTYPE html>", "\x89PNG",
                                             "%PDF"};
    rk_profile *profile = read_text("m;a 1\n[truncated];a;b 3\n", NULL);
    assert_ok(rk_guess(profile, NULL, &error));
    for (rk_image_format format = RK_IMAGE_SVG; format <= RK_IMAGE_PDF; format++) {
        struct buffer first = rendered(profile, LAYOUT_WITH(.stroke_color = "#123"), format);
        struct buffer second = rendered(profile, LAYOUT_WITH(.stroke_color = "#123"), format);
        assert_true(span_starts(buffer_span(&first), signatures[format]));
        assert_true(span_equal(buffer_span(&first), buffer_span(&second)));
        buffer_free(&first);
        buffer_free(&second);
    }
    rk_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weights_are_exact_and_in_human_units),
        cmocka_unit_test(labels_lose_their_qualifiers_first),
        cmocka_unit_test(an_ending_is_not_a_names_last_part),
        cmocka_unit_test(the_root_has_its_label_however_large_the_total),
        cmocka_unit_test(rows_grow_with_a_large_font),
        cmocka_unit_test(deep_narrow_rows_are_flat_unless_a_height_is_given),
        cmocka_unit_test(a_palette_is_ramps_and_rules),
        cmocka_unit_test(the_same_picture_is_the_same_bytes_in_every_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
