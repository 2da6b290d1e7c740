#include "json_support.h"

#include "model/profile.h"

#define DTRACE(...) READ_WITH(.format = "dtrace", __VA_ARGS__)

TEST(the_banner_is_optional)
{
    assert_reads_as("  m`b+0x1\n  m`a+0x2\n  3\n", NULL, "m`a;m`b 3\n");
    assert_reads_as("# dtrace -s cpu.d -p `pgrep m`\ndtrace: script 'cpu.d' matched 2 probes\n^C\n"
                    "CPU     ID   FUNCTION:NAME\n  0  64091   :tick-60s \n  m`a+0x2\n  3\n$\n",
                    READ_WITH(.strict = true), "m`a 3\n");
}

TEST(a_cut_probe_line_is_no_count)
{
    assert_refused("CPU  ID  FUNCTION:NAME\n  0  64091", NULL, RK_ERROR_EMPTY, "no samples");
}

TEST(binary_data_is_not_claimed)
{
    static const char bytes[] = "\x7f\0\1 x y\nq`z\n7\n";
    rk_profile *profile = NULL;
    assert_int_equal(rk_collapse_memory(&profile, bytes, sizeof bytes - 1, "input", NULL, NULL),
                     RK_ERROR_NOT_PROFILE);
}

TEST(only_a_count_ends_a_stack)
{
    assert_reads_as("  k`sys+0x1\n\n  u`main+0x2\n  3\n\n  k`idle\n\n  4\n\n\n  5\n", NULL,
                    "[no stack] 5\nk`idle 4\nu`main;k`sys 3\n");
}

TEST(names_are_cut_only_where_no_functions_merge)
{
    assert_reads_as("  m`A::operator+\n  m`A::v<int>(x<y>) const+0x2\n  m`A::t<int>+0x1\n"
                    "  m`g(std::string)+0x2\n  m`(anonymous namespace)::f(int)+0x3\n  1\n",
                    NULL,
                    "m`(anonymous namespace)::f;m`g(std::string);m`A::t<int>;m`A::v<int>;"
                    "m`A::operator+ 1\n");
}

TEST(helper_frames_are_read)
{
    assert_reads_as("  Lorg/A;::run->Lorg/B;::go\n  Loop\n  f at a.js position 12\n  m`main\n  1\n",
                    NULL, "m`main;f at a.js position 12;Loop;org/A:::run;org/B:::go_[i] 1\n");
}

TEST(rust_names_are_decoded_unless_raw)
{
    const char *text = "  m`_$LT$T$GT$::f::h0123456789abcdef+0x1\n  1\n";
    assert_reads_as(text, NULL, "m`<T>::f 1\n");
    assert_reads_as(text, DTRACE(.reader_options = LIST("raw-rust")),
                    "m`_$LT$T$GT$::f::h0123456789abcdef 1\n");
    assert_reads_as("  m`a::f::h0123456789abcdef (.llvm.71)+0x1\n  1\n", NULL, "m`a::f 1\n");
}

TEST(other_keys_name_the_root)
{
    const char *before = "  sh   \n              m`a+0x1\n                3\n";
    assert_reads_as(before, NULL, "sh;m`a 3\n");
    assert_reads_as(before, DTRACE(.reader_options = LIST("raw-keys")), "m`a;sh 3\n");
    assert_reads_as("      412\n              m`a+0x1\n                3\n", NULL, "412;m`a 3\n");
    rk_profile *profile = read_text("              m`a+0x1\n  my sh     412       3\n", NULL);
    assert_folded(profile, "my sh, 412;m`a 3\n");
    assert_int_equal(profile->samples.at[0].context, 1);
    rk_profile_free(profile);
}

TEST(stacks_without_a_usable_count_are_reported)
{
    rk_profile *profile = read_text("  m`a\n  1,200\n  m`b\n  2\n  m`c\n  -1\n  m`d\n", NULL);
    assert_folded(profile, "m`b 2\n");
    assert_noted(profile, "line 2: the count '1,200' has a comma");
    assert_noted(profile, "and 2 more");
    rk_profile_free(profile);
    assert_refused("  m`a\n\n  value  ---- Distribution ---- count\n      2 |@@@@      5\n",
                   DTRACE(), RK_ERROR_DATA, "line 3: a stack has a histogram");
}

TEST(other_text_with_backquotes_is_not_claimed)
{
    assert_refused("Run `make`\n\n1\n\nand see.\n", NULL, RK_ERROR_NOT_PROFILE, "not a profile");
    assert_reads_as("m`a;m`b\t1\nm`a  2\n", NULL, "m`a 2\nm`a;m`b 1\n");
}

TEST(offsets_can_stay_on_callers)
{
    assert_reads_as("  unix`b+0x1\n  unix`a+0x2\n  1\n",
                    READ_WITH(.reader_options = LIST("offsets")), "unix`a+0x2;unix`b 1\n");
}

TEST(the_kernels_own_module_is_known)
{
    rk_profile *profile = read_text("  genunix`b+0x1\n  1\n  libc.so.1`a+0x2\n  1\n", NULL);
    assert_int_equal(leaf_function(profile, 0).kind, KIND_KERNEL);
    assert_int_equal(leaf_function(profile, 1).kind, KIND_PLAIN);
    rk_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_banner_is_optional),
        cmocka_unit_test(a_cut_probe_line_is_no_count),
        cmocka_unit_test(binary_data_is_not_claimed),
        cmocka_unit_test(only_a_count_ends_a_stack),
        cmocka_unit_test(names_are_cut_only_where_no_functions_merge),
        cmocka_unit_test(helper_frames_are_read),
        cmocka_unit_test(rust_names_are_decoded_unless_raw),
        cmocka_unit_test(other_keys_name_the_root),
        cmocka_unit_test(stacks_without_a_usable_count_are_reported),
        cmocka_unit_test(other_text_with_backquotes_is_not_claimed),
        cmocka_unit_test(offsets_can_stay_on_callers),
        cmocka_unit_test(the_kernels_own_module_is_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
