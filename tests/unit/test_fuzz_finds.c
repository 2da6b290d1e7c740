/* Replays what the fuzzer has found. The sanitizers judge it, as they did then. */
#include "fuzz/targets.h"
#include "support.h"

static void replay(struct span bytes, const void *target)
{
    assert_int_not_equal(fuzz_target(target, bytes), RK_ERROR_MEMORY);
}

TEST(every_target_bears_every_find)
{
    static const char *const others[] = {"detect", "embedded", "palette", "nameattr", "color-map"};
    for (size_t i = 0; rk_format_name(i); i++)
        for_each_file("tests/fuzz/finds", replay, rk_format_name(i));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        for_each_file("tests/fuzz/finds", replay, others[i]);
}

static void accept(struct span bytes, const void *target)
{
    assert_int_equal(fuzz_target(target, bytes), RK_OK);
}

TEST(the_targets_accept_their_seeds)
{
    assert_true(for_each_file("palettes", accept, "palette") > 0);
    assert_true(for_each_file("golden/formats/perf", accept, "perf") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_bears_every_find),
        cmocka_unit_test(the_targets_accept_their_seeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
