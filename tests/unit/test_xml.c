#include "support.h"

#include "collapse/common/xml.h"
#include "util/workers.h"

#include <stdatomic.h>

/* A document, and what was heard of it: "NAME=VALUE(" for each opening, and "TEXT)" for each
 * closing. The value is that of the attribute "v". */
struct hearing {
    struct span unread;
    struct reading reading;
    struct buffer heard;
    rk_error error;
};

static ptrdiff_t read_unread(void *context, void *bytes, size_t size)
{
    struct span *unread = context;
    struct span part = span_head(*unread, size);
    memcpy(bytes, part.at, part.size);
    *unread = span_from(*unread, part.size);
    return (ptrdiff_t)part.size;
}

static rk_status hear_open(void *context, const struct xml_element *element)
{
    struct hearing *hearing = context;
    if (span_is(element->name, "unwanted"))
        return fail_with(&hearing->error, RK_ERROR_LIMIT, "unwanted on line %ju",
                         (uintmax_t)hearing->reading.line);
    buffer_printf(&hearing->heard, "%.*s=%.*s(", SPAN_QUOTE(element->name),
                  SPAN_QUOTE(xml_attribute_value(element, "v")));
    return RK_OK;
}

static rk_status hear_close(void *context, struct span name, struct span text)
{
    (void)name;
    struct hearing *hearing = context;
    buffer_add(&hearing->heard, text);
    buffer_add_char(&hearing->heard, ')');
    return RK_OK;
}

/* The caller frees hearing->heard. */
static rk_status hear(struct hearing *hearing, const char *text)
{
    static const struct xml_handler handler = {.open = hear_open, .close = hear_close};
    const rk_collapse_options options = rk_collapse_options_default();
    *hearing = (struct hearing){.unread = span_of(text)};
    struct reading *reading = &hearing->reading;
    *reading = (struct reading){.profile = profile_new(), .error = &hearing->error};
    rk_status status =
        input_open(&reading->input, read_unread, &hearing->unread, &options, reading->error);
    if (status == RK_OK)
        status = xml_read(reading, &handler, hearing);
    input_close(reading->input);
    rk_profile_free(reading->profile);
    return status;
}

static void assert_heard(const char *text, const char *expected)
{
    struct hearing hearing;
    if (hear(&hearing, text) != RK_OK)
        fail_msg("%s", hearing.error.message);
    assert_string_equal(buffer_text(&hearing.heard), expected);
    buffer_free(&hearing.heard);
}

static void assert_stops(const char *text, rk_status status, const char *heard, const char *message)
{
    struct hearing hearing;
    assert_int_equal(hear(&hearing, text), status);
    assert_string_equal(buffer_text(&hearing.heard), heard);
    assert_contains(hearing.error.message, message);
    buffer_free(&hearing.heard);
}

TEST(attributes_and_text_are_decoded)
{
    assert_heard("<a w='1' v='x&amp;&lt;&#233;'> <b>1&gt;<![CDATA[<2>]]><!-- c -->3</b><c/></a>",
                 "a=x&<é(b=(1><2>3)c=())");
}

TEST(names_lose_their_prefixes)
{
    assert_heard("<p:a xmlns:p='urn:p' p:v='1'/>", "a=1()");
}

TEST(the_declared_encoding_is_ignored)
{
    assert_heard("<?xml version='1.0' encoding='UTF-16'?><a>é</a>", "a=(é)");
}

TEST(long_texts_arrive_whole)
{
    struct buffer text = {0};
    struct buffer expected = {0};
    buffer_add_text(&text, "<a>");
    buffer_add_text(&expected, "a=(");
    for (int i = 0; i < 12; i++) {
        buffer_printf(&text, i % 2 ? "<b>%01048576d</b>" : "<b><![CDATA[%01048576d]]></b>", i);
        buffer_printf(&expected, "b=(%01048576d)", i);
    }
    buffer_add_text(&text, "</a>");
    buffer_add_char(&expected, ')');
    assert_heard(buffer_text(&text), buffer_text(&expected));
    buffer_free(&text);
    buffer_free(&expected);
}

TEST(a_dtd_is_not_loaded)
{
    /* This file is no DTD, so loading it would be an error. */
    assert_heard("<!DOCTYPE a SYSTEM '" SOURCE_DIR "/LICENSE'><a/>", "a=()");
}

TEST(declarations_are_refused)
{
    assert_stops("<!DOCTYPE a [\n<!ENTITY x 'xx'><!ENTITY y '&x;&x;'>]><a>&y;</a>", RK_ERROR_DATA,
                 "", "line 2: the XML declares the entity 'x'");
    assert_stops("<!DOCTYPE a [<!ENTITY x SYSTEM '" SOURCE_DIR "/LICENSE'>]><a>&x;</a>",
                 RK_ERROR_DATA, "", "the entity 'x'");
    assert_stops("<!DOCTYPE a [<!ENTITY % x SYSTEM '" SOURCE_DIR "/LICENSE'>%x;]><a/>",
                 RK_ERROR_DATA, "", "the entity 'x'");
    assert_stops("<!DOCTYPE a [<!ATTLIST a v (x|y) 'x'>]><a/>", RK_ERROR_DATA, "",
                 "the attribute 'v'");
}

TEST(errors_name_line_and_cause)
{
    assert_stops("<a>\n<b>\n</a>", RK_ERROR_DATA, "a=(b=(",
                 "line 3: the XML is not well-formed (Opening and ending tag mismatch");
    assert_stops("<a>\n<b>12", RK_ERROR_DATA, "a=(b=(", "line 2: the XML is not well-formed");
    assert_stops("", RK_ERROR_DATA, "", "line 1: ");
}

TEST(a_handler_can_end_the_reading)
{
    assert_stops("<a>\n\n<unwanted/><b/></a>", RK_ERROR_LIMIT, "a=(", "unwanted on line 3");
}

static void hear_many(void *context)
{
    atomic_int *mistakes = context;
    for (int i = 0; i < 200; i++) {
        struct hearing hearing;
        rk_status status = hear(&hearing, i % 2 ? "<a>1</a>" : "<a>1</a><");
        *mistakes += status != (i % 2 ? RK_OK : RK_ERROR_DATA) ||
                     !span_is(buffer_span(&hearing.heard), "a=(1)");
        buffer_free(&hearing.heard);
    }
}

TEST(threads_read_their_own_documents)
{
    atomic_int mistakes = 0;
    run_workers(4, hear_many, &mistakes);
    assert_int_equal(mistakes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attributes_and_text_are_decoded),
        cmocka_unit_test(names_lose_their_prefixes),
        cmocka_unit_test(the_declared_encoding_is_ignored),
        cmocka_unit_test(long_texts_arrive_whole),
        cmocka_unit_test(a_dtd_is_not_loaded),
        cmocka_unit_test(declarations_are_refused),
        cmocka_unit_test(errors_name_line_and_cause),
        cmocka_unit_test(a_handler_can_end_the_reading),
        cmocka_unit_test(threads_read_their_own_documents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
