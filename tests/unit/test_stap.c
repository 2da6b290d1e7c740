#include "json_support.h"

#include "model/profile.h"

TEST(frames_lose_address_extent_and_module)
{
    assert_reads_as(" 0x1 : A::operator[](int)+0x1/0x2 [/bin/x]\n"
                    " 0x2 : g+0x1/0x2 [kernel] (inexact)\n"
                    " 0x3 : main+0x1/0x2 at /src/x.c:12 [/bin/x]\n\t7\n",
                    NULL, "main;g;A::operator[](int) 7\n");
}

TEST(unresolved_frames_keep_their_module)
{
    assert_reads_as(" 0xa : 0xa [ext4]\n 0xb [/lib/x.so+0x4/0x100]\n 0xc\n\t2\n", NULL,
                    "0xc;0xb [/lib/x.so];0xa [ext4] 2\n");
}

TEST(messages_are_not_frames)
{
    assert_reads_as("Tracing...\n 0x1 : b+0x1/0x2 [kernel]\nWARNING: too many frames\n"
                    " 0x2 : a+0x1/0x2 [kernel]\n\t2\n\t3\n$\n",
                    READ_WITH(.strict = true), "[no stack] 3\na;b 2\n");
}

TEST(kernel_frames_are_known)
{
    rk_profile *profile = read_text(" 0xffffffff81000010 : a+0x1/0x2 [kernel]\n\t1\n",
                                    READ_WITH(.keep_call_sites = true));
    struct location location = symbols_location(
        &profile->symbols, stacks_leaf(&profile->stacks, profile->samples.at[0].stack));
    struct function function = symbols_function(&profile->symbols, location.function);
    assert_int_equal(location.address, 0xffffffff81000010);
    assert_int_equal(function.kind, KIND_KERNEL);
    assert_string_equal(profile_string(profile, function.module).at, "kernel");
    rk_profile_free(profile);
}

TEST(a_stack_without_a_count_is_reported)
{
    rk_profile *profile = read_text(" 0x1 : a+0x1/0x2 [kernel]\n\t1\n 0x2 : b+0", NULL);
    assert_folded(profile, "a 1\n");
    assert_noted(profile, "line 3: a stack ends without its count");
    rk_profile_free(profile);
}

TEST(frames_may_be_bare)
{
    assert_reads_as("me@host:~$ ./lj-lua-stacks.sxx -x 7\nWARNING: Start tracing 7\n"
                    "T:@my app.lua:2\n0xbcafff0\n\t7\nbuiltin#12\nC:ngx_run\n\t3\n=a "
                    "b:1\nC:ngx_run\n\n\t1\nme@host:~$\n",
                    READ_WITH(.strict = true),
                    "0xbcafff0;T:@my app.lua:2 7\nC:ngx_run;=a b:1 1\nC:ngx_run;builtin#12 3\n");
    assert_reads_as("b+0x12 [kernel]\nA::a(int, int)+0x1/0x2 [/bin/x]\n\t2\n", NULL,
                    "A::a(int, int);b 2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_lose_address_extent_and_module),
        cmocka_unit_test(unresolved_frames_keep_their_module),
        cmocka_unit_test(messages_are_not_frames),
        cmocka_unit_test(kernel_frames_are_known),
        cmocka_unit_test(a_stack_without_a_count_is_reported),
        cmocka_unit_test(frames_may_be_bare),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
