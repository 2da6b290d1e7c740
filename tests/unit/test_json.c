#include "json_support.h"

#include "util/limits.h"

#define CALL "{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":1}"

TEST(text_above_the_json_is_passed_over)
{
    assert_reads_as("[me@host ~]$ cat trace.json\r\n{warning}\r\n\r\n  [" CALL "]\r\n\r\n",
                    READ_WITH(.strict = true), "a 1\n");
}

TEST(text_after_the_json_is_reported)
{
    assert_reads_with_note("[" CALL "]\n[" CALL "]", "a 1\n", "line 2: more text follows");
}

TEST(what_precedes_a_syntax_error_is_kept)
{
    const char *text = "[\n" CALL ",\n{\"ts\":1,5}," CALL "]";
    assert_reads_with_note(text, "a 1\n", "line 3: the rest is not JSON, from byte");
    assert_refused(text, READ_WITH(.strict = true), RK_ERROR_DATA, "line 3");
}

TEST(a_record_that_is_cut_off_is_not_used)
{
    assert_reads_with_note("[" CALL ",{\"ph\":\"X\",\"name\":\"b\",\"ts\":5,\"dur\":12", "a 1\n",
                           "cut off after byte 74");
    assert_reads_with_note("{\"traceEvents\":[" CALL, "a 1\n", "cut off");
}

TEST(an_outer_array_may_be_left_open)
{
    assert_reads_as("[" CALL ",\n", READ_WITH(.strict = true), "a 1\n");
    assert_reads_with_note("[" CALL, "a 1\n", "not closed");
}

TEST(escapes_are_decoded_and_other_bytes_kept)
{
    assert_reads_as("[{\"ph\":\"X\",\"ts\":0,\"dur\":1,\"name\":\"\\u00e9\\\"\\ud83d\\ude00"
                    "\xff\"}]",
                    NULL, "é\"😀\xff 1\n");
}

TEST(keys_count_only_where_they_belong)
{
    assert_reads_as("[{\"x\":{\"name\":\"no\",\"y\":[{\"dur\":9},[]]},\"ph\":\"X\",\"name\":\"a\","
                    "\"ts\":0,\"dur\":1,\"z\":[{\"ts\":null}]}]",
                    NULL, "a 1\n");
}

TEST(other_json_is_not_claimed)
{
    const char *const texts[] = {
        "{\"name\":\"traceEvents\",\"scripts\":{\"traceEvents\":[]}}",
        "{\"nodes\":[{\"id\":1}],\"edges\":[]}",
        "{\"$schema\":\"https://example.org/schema\",\"profiles\":[{\"name\":\"dev\"}]}",
        "{\"type\": \"map\", \"data\": {\"zoom\": 3}}",
        "[{\"ph\":7.2,\"site\":\"well\"}]",
        "Open the file and look for \"traceEvents\": it holds the events.",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_refused(texts[i], NULL, RK_ERROR_NOT_PROFILE, "not a profile");
    assert_refused("a;b 1\n", READ_WITH(.format = "speedscope"), RK_ERROR_DATA, "JSON");
}

TEST(values_may_straddle_blocks)
{
    for (int padding = 65460; padding < 65540; padding++) {
        struct buffer text = {0};
        buffer_printf(&text, "[" CALL ",%*s%s", padding, "",
                      "{\"ph\":\"X\",\"name\":\"b\",\"ts\":5,\"dur\":1234}]");
        assert_reads_as(buffer_text(&text), READ_WITH(.strict = true), "a 1\nb 1234\n");
        buffer_free(&text);
    }
}

TEST(the_telling_key_may_follow_a_long_value)
{
    struct buffer text = {0};
    buffer_printf(&text, "{\"notes\":\"%*s\",\"traceEvents\":[" CALL "]}", 300000, "");
    assert_reads_as(buffer_text(&text), READ_WITH(.strict = true), "a 1\n");
    buffer_free(&text);
}

TEST(nesting_has_a_limit)
{
    struct buffer text = {0};
    buffer_add_text(&text, "{\"traceEvents\":");
    for (int i = 0; i < 2 * LIMIT_DEPTH + 100; i++)
        buffer_add_char(&text, '[');
    assert_refused(buffer_text(&text), NULL, RK_ERROR_LIMIT, "deeper than the limit");
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_above_the_json_is_passed_over),
        cmocka_unit_test(text_after_the_json_is_reported),
        cmocka_unit_test(what_precedes_a_syntax_error_is_kept),
        cmocka_unit_test(a_record_that_is_cut_off_is_not_used),
        cmocka_unit_test(an_outer_array_may_be_left_open),
        cmocka_unit_test(escapes_are_decoded_and_other_bytes_kept),
        cmocka_unit_test(keys_count_only_where_they_belong),
        cmocka_unit_test(other_json_is_not_claimed),
        cmocka_unit_test(values_may_straddle_blocks),
        cmocka_unit_test(the_telling_key_may_follow_a_long_value),
        cmocka_unit_test(nesting_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
