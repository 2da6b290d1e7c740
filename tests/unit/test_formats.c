/* What holds for every reader, tried on its files in golden/formats/. */
#include "support.h"

static size_t for_each_golden_of(const char *format, void (*visit)(struct span, const void *))
{
    char folder[64];
    snprintf(folder, sizeof folder, "golden/formats/%s", format);
    return for_each_file(folder, visit, format);
}

static void for_each_golden(void (*visit)(struct span bytes, const void *format))
{
    const char *lacking = NULL;
    for (size_t i = 0; rk_format_name(i); i++)
        if (!for_each_golden_of(rk_format_name(i), visit) &&
            strcmp(rk_format_name(i), "instruments-inverted") != 0)
            lacking = rk_format_name(i);
    if (lacking)
        fail_msg("%s has no golden file", lacking);
}

static void check_recognised(struct span bytes, const void *format)
{
    rk_profile *profile = read_bytes(bytes, READ_WITH(.strict = true));
    assert_string_equal(rk_profile_format(profile), format);
    rk_profile_free(profile);
}

TEST(each_file_is_claimed_by_its_own_reader)
{
    for_each_golden(check_recognised);
}

static size_t count_notes(const rk_profile *profile)
{
    size_t count = 0;
    while (rk_profile_note(profile, count))
        count++;
    return count;
}

/* A cut file is refused, or has a note, or is itself a sound file. In the last case one more byte
 * never makes weight vanish in silence. */
static void check_cuts(struct span bytes, const void *format)
{
    rk_profile *whole = read_bytes(bytes, READ_WITH(.keep_idle = true));
    double last_total = 0;
    for (size_t size = 0; size <= bytes.size; size++) {
        /* A copy, so that a sanitizer sees any read past the cut. */
        char *cut = malloc(size + !size);
        memcpy(cut, bytes.at, size);
        rk_profile *profile = NULL;
        rk_error error = {0};
        if (rk_collapse_memory(&profile, cut, size, "input",
                               READ_WITH(.format = format, .keep_idle = true), &error))
            assert_contains(error.message, "input: ");
        else if (count_notes(profile) <= count_notes(whole) &&
                 strcmp(rk_profile_unit(profile), rk_profile_unit(whole)) == 0 &&
                 (size == bytes.size || cut[size - 1] == '\n')) {
            if (rk_profile_total(profile) < last_total)
                fail_msg("%s loses weight at byte %zu", (const char *)format, size);
            last_total = rk_profile_total(profile);
        }
        rk_profile_free(profile);
        free(cut);
    }
    assert_true(last_total == rk_profile_total(whole));
    rk_profile_free(whole);
}

TEST(a_file_cut_at_any_length_loses_nothing_in_silence)
{
    for_each_golden(check_cuts);
}

static void check_unclaimed(struct span bytes, const void *context)
{
    (void)context;
    rk_profile *profile = NULL;
    assert_int_equal(rk_collapse_memory(&profile, bytes.at, bytes.size, "input", NULL, NULL),
                     RK_ERROR_NOT_PROFILE);
}

TEST(no_reader_claims_prose_code_or_noise)
{
    assert_true(for_each_file("include/rekindle", check_unclaimed, NULL) > 0);
    assert_true(for_each_file("palettes", check_unclaimed, NULL) > 0);
    assert_true(for_each_file("docs", check_unclaimed, NULL) > 0);
    for (uint64_t seed = 0; seed < 200; seed++) {
        char noise[2000];
        uint64_t random = seed;
        for (size_t i = 0; i < sizeof noise; i++)
            noise[i] = (char)random_below(&random, 256);
        check_unclaimed((struct span){noise, sizeof noise}, NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_is_claimed_by_its_own_reader),
        cmocka_unit_test(a_file_cut_at_any_length_loses_nothing_in_silence),
        cmocka_unit_test(no_reader_claims_prose_code_or_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
