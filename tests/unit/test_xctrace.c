#include "json_support.h"

#include "model/profile.h"

#define TABLE(schema, rows) "<node><schema name='" schema "'/>\n" rows "</node>"
#define EXPORT(tables) "<?xml version='1.0'?><trace-query-result>" tables "</trace-query-result>\n"
#define FIRST_ROW                                                                                  \
    "<row><weight id='1' fmt='1 ms'>1000</weight><backtrace id='2'>"                               \
    "<frame id='3' name='f(A&amp;)' addr='0x10'><binary id='4' name='x' path='/bin/x'/>"           \
    "<source line='7'><path id='5'>x.cc</path></source></frame>"                                   \
    "<frame id='6' name='main'><binary ref='4'/></frame></backtrace></row>\n"

TEST(any_element_can_be_a_reference)
{
    rk_profile *profile = read_text(
        EXPORT(TABLE("time-profile", FIRST_ROW
                     "<row><weight ref='1'/><backtrace ref='2'/></row>"
                     "<row><weight id='7'>5</weight><tagged-backtrace id='8'><backtrace id='9'>"
                     "<frame ref='6'/></backtrace></tagged-backtrace></row>"
                     "<row><weight ref='7'/><tagged-backtrace ref='8'/></row>"
                     "<row><weight ref='7'/><sentinel/></row>")),
        NULL);
    assert_folded(profile, "[no stack] 5\nmain 10\nmain;f(A&) 2000\n");
    assert_string_equal(rk_profile_unit(profile), "nanoseconds");
    assert_int_equal(column_total(&profile->columns.at[profile->counts]), 5);
    rk_profile_free(profile);
}

TEST(frames_keep_binary_and_source)
{
    rk_profile *profile =
        read_text(EXPORT(TABLE("time-profile", FIRST_ROW)), READ_WITH(.keep_call_sites = true));
    struct location leaf = symbols_location(
        &profile->symbols, stacks_leaf(&profile->stacks, profile->samples.at[0].stack));
    struct function function = symbols_function(&profile->symbols, leaf.function);
    assert_int_equal(leaf.address, 0x10);
    assert_int_equal(leaf.line, 7);
    assert_string_equal(profile_string(profile, function.module).at, "/bin/x");
    assert_string_equal(profile_string(profile, function.file).at, "x.cc");
    rk_profile_free(profile);
}

TEST(old_exports_have_addresses_and_a_named_leaf)
{
    assert_reads_as(
        EXPORT(TABLE("time-profile",
                     "<row><weight id='1'>3</weight>"
                     "<backtrace id='2' fmt='read ← (3 other frames)'>"
                     "<text-addresses id='3'>16</text-addresses>"
                     "<text-addresses id='4'>32 255 0</text-addresses></backtrace></row>"
                     "<row><weight ref='1'/><backtrace id='5'>"
                     "<text-addresses ref='4'/></backtrace></row>")),
        NULL, "0xff;0x20 3\n0xff;0x20;read 3\n");
}

TEST(each_measure_is_a_sample_type)
{
    const char *text = EXPORT(TABLE(
        "counters-profile", "<row><backtrace id='1'><frame id='2' name='a'/></backtrace>"
                            "<pmc-event id='3'>100</pmc-event><pmc-events id='4'>7 9</pmc-events>"
                            "</row>"));
    assert_reads_as(text, NULL, "a 100\n");
    assert_reads_as(text, READ_WITH(.sample_type = "counter-2"), "a 9\n");
    assert_reads_as(text, READ_WITH(.sample_type = "samples"), "a 1\n");
}

TEST(unused_tables_are_reported)
{
    const char *text = EXPORT(TABLE("time-profile", FIRST_ROW) TABLE("syscall", "<row/>") TABLE(
        "cpu-profile", "<row><cycle-weight id='9'>8</cycle-weight><backtrace ref='2'/></row>"));
    rk_profile *profile = read_text(text, NULL);
    assert_folded(profile, "main;f(A&) 1000\n");
    assert_noted(profile, "1 rows of tables such as 'syscall'");
    assert_noted(profile, "using the rows weighed in nanoseconds");
    rk_profile_free(profile);
    assert_reads_as(text, READ_WITH(.sample_type = "cycles"), "main;f(A&) 8\n");
    assert_refused("<trace-toc><run/></trace-toc>", NULL, RK_ERROR_DATA, "--xpath");
}

TEST(damaged_rows_are_reported)
{
    rk_profile *profile = read_text(
        EXPORT(TABLE("time-profile", FIRST_ROW
                     "<row><weight ref='1'/><backtrace id='7'><frame ref='4'/></backtrace></row>\n"
                     "<row><weight ref='1'/><backtrace ref='7'/></row>"
                     "<row><backtrace ref='2'/></row>"
                     "<row><weight id='8'>x</weight><backtrace ref='2'/></row>")),
        NULL);
    assert_folded(profile, "main;f(A&) 1000\n");
    assert_noted(profile, "line 3: a row refers to the id '4'");
    assert_noted(profile, "and 3 more");
    rk_profile_free(profile);
}

TEST(a_cut_export_keeps_its_whole_rows)
{
    rk_profile *profile = read_text("$ xctrace export\n\n<?xml version='1.0'?>"
                                    "<trace-query-result>" FIRST_ROW "<row><weight id='7'>12",
                                    NULL);
    assert_folded(profile, "main;f(A&) 1000\n");
    assert_noted(profile, "line 4: the rest is not well-formed XML");
    rk_profile_free(profile);
}

#define ROWS(rows) "<trace-query-result><node>" rows "</node></trace-query-result>"

TEST(xcode_27_has_frames_directly_in_a_tagged_backtrace)
{
    assert_reads_as(ROWS("<row><weight id='1'>5</weight><tagged-backtrace id='2'><frame id='3' "
                         "name='b'/><frame id='4' name='a'/></tagged-backtrace></row>"
                         "<row><weight ref='1'/><tagged-backtrace ref='2'/></row>"
                         "<row><weight ref='1'/><tagged-backtrace id='5'><frame "
                         "ref='4'/></tagged-backtrace></row>"
                         "<row><weight ref='1'/><sentinel/></row>"),
                    READ_WITH(.strict = true), "[no stack] 5\na 5\na;b 10\n");
}

TEST(rows_have_their_thread_and_time)
{
    const char *text = ROWS("<row><sample-time id='1'>100</sample-time><thread id='2' fmt='Main "
                            "Thread (0x1f) (a b, pid: 9)'>"
                            "<tid id='3'>31</tid></thread><weight id='4'>10</weight><backtrace "
                            "id='5'><frame name='a'/></backtrace></row>"
                            "<row><sample-time ref='1'/><thread id='6' fmt='io  0x20 (a b, pid: "
                            "9)'><tid id='7'>32</tid></thread>"
                            "<weight ref='4'/><backtrace ref='5'/></row>"
                            "<row><sample-time id='8'>200</sample-time><thread ref='2'/><weight "
                            "ref='4'/><backtrace ref='5'/></row>");
    assert_threads(text, "9/31 Main Thread\n9/32 io\n");
    assert_charts_as(text, NULL, "0 100+10 |a\n0 200+10 |a\n1 100+10 |a\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_element_can_be_a_reference),
        cmocka_unit_test(frames_keep_binary_and_source),
        cmocka_unit_test(old_exports_have_addresses_and_a_named_leaf),
        cmocka_unit_test(each_measure_is_a_sample_type),
        cmocka_unit_test(unused_tables_are_reported),
        cmocka_unit_test(damaged_rows_are_reported),
        cmocka_unit_test(a_cut_export_keeps_its_whole_rows),
        cmocka_unit_test(xcode_27_has_frames_directly_in_a_tagged_backtrace),
        cmocka_unit_test(rows_have_their_thread_and_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
