#include "support.h"

TEST(each_node_weighs_its_own_bytes_and_samples_are_not_added_again)
{
    rk_profile *profile = read_text(
        "{\"head\":{\"callFrame\":{\"functionName\":\"(root)\"},\"selfSize\":0,\"children\":["
        "{\"children\":[{\"callFrame\":{\"functionName\":\"mix\"},\"selfSize\":64,\"id\":3}],"
        "\"callFrame\":{\"functionName\":\"\",\"url\":\"file:///"
        "a.js\",\"lineNumber\":4},\"selfSize\":8}]},"
        "\"samples\":[{\"size\":64,\"nodeId\":3,\"ordinal\":1}]}",
        READ_WITH(.strict = true));
    assert_string_equal(rk_profile_unit(profile), "bytes");
    assert_folded(profile, "(anonymous) a.js:5 8\n(anonymous) a.js:5;mix 64\n");
    rk_profile_free(profile);
}

TEST(a_negative_size_is_damage)
{
    assert_refused("{\"head\":{\"functionName\":\"a\",\"selfSize\":-1}}", NULL, RK_ERROR_DATA,
                   "the size '-1' is not a number of bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_node_weighs_its_own_bytes_and_samples_are_not_added_again),
        cmocka_unit_test(a_negative_size_is_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
