#include "support.h"
#include "util/demangle.h"

/* NULL stands for a name that is left alone. */
static void assert_demangles(const char *name, const char *expected)
{
    if (demangle_missing())
        expected = NULL;
    struct buffer text = {0};
    buffer_add_text(&text, "kept ");
    assert_int_equal(demangle(span_of(name), &text), expected != NULL);
    assert_string_equal(buffer_text(&text) + strlen("kept "), expected ? expected : "");
    buffer_free(&text);
}

TEST(cpp_and_rust_are_decoded)
{
    assert_demangles("_ZN4kiln4fireEi", "kiln::fire");
    assert_demangles("__ZN4kiln4fireEi", "kiln::fire");
    assert_demangles("_ZN4kiln4fireEi.cold", "kiln::fire");
    assert_demangles("_Znwm@plt", "operator new@plt");
    assert_demangles("_Z4loadIJidEEvDpT_", "load<int, double>");
    assert_demangles("_ZN4kiln13Tray$LT$T$GT$4fill17h0123456789abcdefE", "kiln::Tray<T>::fill");
    assert_demangles("_RNvNtCs1234_4kiln4tray4fill", "kiln::tray::fill");
}

TEST(other_names_are_left_alone)
{
    const char *const names[] = {"main", "", "_Z", "_start", "_RAND_bytes", "__libc_start_main"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_false(looks_mangled(span_of(names[i])));
        assert_demangles(names[i], NULL);
    }
    assert_true(looks_mangled(SPAN("_ZN4kiln")));
    assert_demangles("_ZN4kiln", NULL);
}

/* Each template takes the one before it twice, so the decoded name doubles 30 times. */
static void assert_doubling_is_refused(const char *start)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    struct buffer name = {0};
    buffer_printf(&name, "%s1aIS0_IiE", start);
    for (int i = 1; i <= 30; i++)
        buffer_printf(&name, "S0_IS%c_S%c_E", digits[i], digits[i]);
    buffer_add_text(&name, "EEv");
    assert_demangles(buffer_text(&name), NULL);
    buffer_free(&name);
}

TEST(a_short_name_cannot_take_for_ever)
{
    assert_doubling_is_refused("_Z1fI");
    assert_doubling_is_refused("_Z1fIDp");
    assert_demangles("_RNvMINvCs1_1a1bFGzzzzzzzzzz_EuEu1c", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpp_and_rust_are_decoded),
        cmocka_unit_test(other_names_are_left_alone),
        cmocka_unit_test(a_short_name_cannot_take_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
