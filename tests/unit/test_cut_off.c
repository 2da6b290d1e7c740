/* Which readers can tell that their input ended inside a record. */
#include "support.h"

#define CALL "{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":1}"

static bool is_cut_off(const char *text)
{
    rk_profile *profile = read_text(text, NULL);
    bool result = rk_profile_is_cut_off(profile);
    rk_profile_free(profile);
    return result;
}

TEST(an_unfinished_last_record_shows_the_cut)
{
    assert_true(is_cut_off("[" CALL ",{\"ph\""));
    assert_true(is_cut_off("<trace-query-result><row><weight id='1'>5</weight></row><row>"));
    assert_true(is_cut_off("Call graph:\n    5 Thread_1\n      2 f\n"));
    assert_true(is_cut_off("@[\n a+1\n]: 2\n@[\n b+1\n"));
    assert_true(is_cut_off(" 0x1 : a+0x1/0x2 [kernel]\n\t1\n 0x2 : b+0x1/0x2 [kernel]\n"));
    assert_true(is_cut_off("  unix`a+0x1\n  1\n  unix`b+0x1\n"));
    assert_true(is_cut_off("\"t\" Id=1 RUNNABLE\n\tat A.a(A.java:1)\n\n\"u\" #2 pr"));
    assert_true(is_cut_off("Thread 2 (LWP 7):\n#0  f () at a.c:1\nThread 1 (LWP 6):\n"));
}

TEST(other_faults_are_no_cut)
{
    assert_false(is_cut_off("[" CALL ","));
    assert_false(is_cut_off("[" CALL "]\n$ "));
    assert_false(is_cut_off("@[\n b+1\n@[\n a+1\n]: 2\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unfinished_last_record_shows_the_cut),
        cmocka_unit_test(other_faults_are_no_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
