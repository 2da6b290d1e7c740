#include "support.h"

/* Each holds "a 1\n". The zstd frames are stored raw, after a byte that gives the window's size. */
#define GZIP "\x1f\x8b\x08\0\0\0\0\0\0\3\x4b\x54\x30\xe4\2\0\x36\xe7\x1b\xbc\4\0\0\0"
#define ZSTD(window)                                                                               \
    "\x28\xb5\x2f\xfd\0" window "\x21\0\0"                                                         \
    "a 1\n"
#define SKIPPABLE "\x5e\x2a\x4d\x18\2\0\0\0hi"
#define ZEROS "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"

static void assert_unpacked(struct span bytes, const char *expected)
{
    rk_profile *profile = read_bytes(bytes, READ_WITH(.strict = true));
    assert_folded(profile, expected);
    rk_profile_free(profile);
}

static void assert_damaged(struct span bytes)
{
    rk_profile *profile = NULL;
    rk_error error = {0};
    assert_int_equal(rk_collapse_memory(&profile, bytes.at, bytes.size, "input", NULL, &error),
                     RK_ERROR_DATA);
    assert_contains(error.message, "data is damaged");
}

TEST(zeros_after_a_gzip_member_are_padding_and_other_bytes_are_damage)
{
    assert_unpacked(SPAN(GZIP ZEROS GZIP "\0"), "a 2\n");
    assert_damaged(SPAN(GZIP ZEROS "b 2\n"));
}

TEST(zstd_frames_can_be_skippable)
{
    assert_unpacked(SPAN(SKIPPABLE ZSTD("\0") SKIPPABLE ZSTD("\0") SKIPPABLE), "a 2\n");
    assert_damaged(SPAN(ZSTD("\0") "\x28\xb5\x2f\xfd\0\0\x21\0\0a"));
}

TEST(zstd_can_have_a_long_window_and_padding)
{
    if (!HAVE_ZSTD)
        skip();
    assert_unpacked(SPAN(ZSTD("\xa0") ZEROS), "a 1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zeros_after_a_gzip_member_are_padding_and_other_bytes_are_damage),
        cmocka_unit_test(zstd_frames_can_be_skippable),
        cmocka_unit_test(zstd_can_have_a_long_window_and_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
