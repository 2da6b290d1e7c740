#include "support.h"

#include "util/short_name.h"

static void assert_row(struct span row)
{
    struct span name = span_take(&row, '\t');
    struct span wanted = name;
    for (int level = NAME_NO_TEMPLATES; level <= NAME_NO_NAMESPACES + 1; level++) {
        struct span cell = span_take(&row, '\t');
        struct buffer text = {0};
        wanted = cell.size ? cell : wanted;
        buffer_add_short_name(
            &text, name, level > NAME_NO_NAMESPACES ? NAME_NO_FOLDERS : (enum name_level)level);
        struct span got = buffer_span(&text);
        while (level > NAME_NO_NAMESPACES && name_drop_qualifier(&got))
            continue;
        if (!span_equal(got, wanted))
            fail_msg("level %d gave '%.*s', not '%.*s'", level, SPAN_QUOTE(got),
                     SPAN_QUOTE(wanted));
        buffer_free(&text);
    }
}

TEST(each_language_keeps_what_names_the_function)
{
    struct buffer table = load_file("golden/short-names.tsv");
    for (struct span rest = buffer_span(&table); rest.size;) {
        struct span row = span_take(&rest, '\n');
        if (!span_starts(row, "#"))
            assert_row(row);
    }
    buffer_free(&table);
}

static void assert_without_place(const char *name, const char *expected)
{
    struct span shorter = span_of(name);
    assert_int_equal(name_drop_place(&shorter), strcmp(name, expected) != 0);
    assert_true(span_is(shorter, expected));
}

TEST(only_a_named_function_loses_its_place)
{
    assert_without_place("slide (shelf.py:3)", "slide");
    assert_without_place("Shelf.slide shelf.js:3", "Shelf.slide");
    assert_without_place("<lambda> (shelf.py:3)", "<lambda> (shelf.py:3)");
    assert_without_place("(anonymous) shelf.js:3", "(anonymous) shelf.js:3");
    assert_without_place("operator new", "operator new");
    assert_without_place("slide", "slide");
}

TEST(any_name_gets_no_longer_and_leaves_earlier_text_alone)
{
    const char *pieces[] = {
        "<",        ">", "(",      ")",     "[",    "]",  "::", ".",      " ",     "a",
        "operator", "/", "<impl ", " for ", " as ", "->", "`",  " const", "[abi:", "V"};
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        struct buffer name = {0};
        struct buffer text = {0};
        for (uint32_t count = random_below(&seed, 10); count; count--)
            buffer_add_text(&name, pieces[random_below(&seed, COUNT_OF(pieces))]);
        buffer_add_text(&text, "x::");
        buffer_add_short_name(&text, buffer_span(&name), NAME_NO_NAMESPACES);
        assert_true(span_starts(buffer_span(&text), "x::"));
        assert_in_range(text.size - 3, name.size > 0, name.size);
        buffer_free(&name);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_language_keeps_what_names_the_function),
        cmocka_unit_test(only_a_named_function_loses_its_place),
        cmocka_unit_test(any_name_gets_no_longer_and_leaves_earlier_text_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
