#include "support.h"

#define PICTURE(frames) "<svg onload=\"init(evt)\">" frames "</svg>"
#define FRAME(tooltip, x, width, y)                                                                \
    "<g><title>" tooltip "</title><rect x='" #x "' width='" #width "' y='" #y "'/></g>"

static void assert_read_with_note(const char *text, const char *expected, const char *note)
{
    rk_profile *profile = read_text(text, NULL);
    assert_folded(profile, expected);
    assert_noted(profile, note);
    rk_profile_free(profile);
}

/* clang-format off */
TEST(an_icicle_in_percent_with_brackets_in_its_names)
{
    assert_read_with_note(
        PICTURE(FRAME("all (3 samples, 30.00%)", 70%, 30%, 48)
                FRAME("all (10 samples, 100%)", 0%, 100%, 16)
                FRAME("f (1, 2) (a.py:3) (10 samples, 100.00%)", 0%, 100%, 32)),
        "f (1, 2) (a.py:3) 7\nf (1, 2) (a.py:3);all 3\n", "too narrow to draw are lost");
}

TEST(early_versions_have_handlers_for_titles)
{
    assert_reads_as(
        PICTURE("<rect x='0' width='9' y='32' onmouseover=\"s('all samples (3 samples, 100%)')\"/>"
                "<g onmouseover=\"s('f (2 samples, 66.67%)')\"><rect x='0' width='6' y='16'/></g>"),
        NULL, "[not drawn] 1\nf 2\n");
}

TEST(a_differential_gives_its_second_profile)
{
    assert_read_with_note(
        PICTURE(FRAME("all (4 samples, 100%)", 0, 8, 32)
                FRAME("f (4 samples, 100.00%; +25.00%)", 0, 8, 16)),
        "f 4\n", "only the second profile");
}

TEST(what_cannot_be_read_exactly_is_said)
{
    assert_read_with_note(
        PICTURE(FRAME("all (5 ms, 100%)", 0, 10, 32) FRAME("a (3 ms, 50.00%)", 0, 5, 16)
                FRAME("b (3 ms, 50.00%)", 5, 5, 16)),
        "a 3\nb 2\n", "1 were reduced");
    assert_read_with_note(
        PICTURE(FRAME("all (10 ms, 100%)", 0, 20, 32) FRAME("mine", 0, 8, 16)),
        "[not drawn] 6\nmine 4\n", "estimated from their widths");
    assert_read_with_note(
        PICTURE(FRAME("all (90 ms, 100%)", 0, 2, 48) FRAME("a (45 ms, 50.00%)", 0, 1, 32)
                FRAME("b (45 ms, 50.00%)", 1, 1, 32) FRAME("c (45 ms, 50.00%)", 0, 1, 16)
                FRAME("d (1 ms, 1.11%)", 1, 0, 16)),
        "a;c 45\nb 44\nb;d 1\n", "may be under the wrong one");
    assert_read_with_note(
        PICTURE(FRAME("all (2 ms, 100%)", 0, 2, 32) FRAME("a (1 ms, 50.00%)", 7, 1, 16)),
        "[not drawn] 2\n", "the frame 'a' lies on no other");
}

TEST(a_cut_picture_or_one_without_a_root_is_refused)
{
    assert_refused("<svg onload=\"init(evt)\">" FRAME("all (2 ms, 100%)", 0, 2, 32), NULL,
                   RK_ERROR_DATA, "not well-formed");
    assert_refused(PICTURE(""), NULL, RK_ERROR_NOT_PROFILE, "no frame 'all'");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_icicle_in_percent_with_brackets_in_its_names),
        cmocka_unit_test(early_versions_have_handlers_for_titles),
        cmocka_unit_test(a_differential_gives_its_second_profile),
        cmocka_unit_test(what_cannot_be_read_exactly_is_said),
        cmocka_unit_test(a_cut_picture_or_one_without_a_root_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
