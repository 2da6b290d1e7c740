#include "support.h"

TEST(a_known_format_that_is_not_read_is_named_with_what_to_do)
{
    static const char *const pairs[][2] = {
        {"version: 1\ncreator: xdebug 3\ncmd: a.php\nevents: Time\nfn=(1) a\n3 20\n", "callgrind"},
        {"--- 50 ns (62.50%), 5 samples\n  [ 0] a.B.c\n", "-o collapsed"},
        {"<!DOCTYPE html>\n<a>async-profiler</a><canvas id='canvas'>", "jfrconv"},
        {"MOJ\3\1austin", "mojo2austin"},
        {"heap profile: 1: 64 [1: 64] @ heap/1048576\n1: 64 [1: 64] @ 0x10 0x20\n", "-proto"},
        {"--- mutex:\ncycles/second=2595728148\n", "pprof's old text"},
        {"heap_v2/524288\n  t*: 1: 64 [0: 0]\n", "jeprof"},
        {"{\"meta\":{\"interval\":1,\"preprocessedProfileVersion\":48},\"threads\":[]}", "Firefox"},
        {"{\"snapshot\":{\"meta\":{\"node_fields\":[]}},\"nodes\":[1]}", "heap snapshot"},
        {"Nettrace\x14", "dotnet-trace"},
        {"cmd: kiln\ntime_unit: i\nsnapshot=0\n", "Massif"},
        {"Type: cpu\n-----------+-------------\n      10ms   main\n", "pprof -traces"},
        {"# Overhead  Command  Symbol\n  50.00%  kiln  mix\n", "perf report"},
        {"Flat profile:\n\nEach sample counts as 0.01 seconds.\n", "gprof"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_refused(pairs[i][0], NULL, RK_ERROR_DATA, pairs[i][1]);
}

TEST(folded_text_that_only_resembles_one_is_read)
{
    assert_reads_as("MOJO;run 1\nNettrace 2\nevents: loop;a 3\n", NULL,
                    "MOJO;run 1\nNettrace 2\nevents: loop;a 3\n");
    assert_reads_as("0 main;a.php:1 4\n", NULL, "0 main;a.php:1 4\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_format_that_is_not_read_is_named_with_what_to_do),
        cmocka_unit_test(folded_text_that_only_resembles_one_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
