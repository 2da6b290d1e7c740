#include "test_pprof_written.h"

enum { SEEDS = 200 };

static struct buffer random_folded(uint64_t seed, uint32_t lines)
{
    static const char *const names[] = {"a", "b c", "é\xff", "[unknown]", "[no stack]", "_[i]"};
    static const char *const suffixes[] = {"", "", "_[i]", "_[k]"};
    static const char *const fractions[] = {"", ".5", ".001", ".000000007"};
    struct buffer text = {0};
    uint32_t kinds_of_fraction = 1 + random_below(&seed, COUNT_OF(fractions));
    while (lines--) {
        for (uint32_t depth = 1 + random_below(&seed, 8); depth--;) {
            buffer_add_text(&text, names[random_below(&seed, COUNT_OF(names))]);
            buffer_add_text(&text, suffixes[random_below(&seed, COUNT_OF(suffixes))]);
            buffer_add_char(&text, depth ? ';' : ' ');
        }
        buffer_printf(&text, "%u", random_below(&seed, 1000));
        buffer_printf(&text, "%s\n", fractions[random_below(&seed, kinds_of_fraction)]);
    }
    return text;
}

TEST(folded_to_pprof_and_back_changes_nothing)
{
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        struct buffer text = random_folded(seed, seed);
        assert_survives_pprof(read_text(buffer_text(&text), READ_WITH(.format = "folded")),
                              EXPORT_WITH(.headers = true));
        buffer_free(&text);
    }
}

TEST(the_bytes_do_not_depend_on_threads)
{
    struct buffer text = random_folded(1, 80000);
    rk_profile *one = read_text(buffer_text(&text), READ_WITH(.threads = 1));
    rk_profile *four = read_text(buffer_text(&text), READ_WITH(.threads = 4));
    assert_same_bytes(exported(one, TO_PPROF), exported(four, TO_PPROF));
    assert_survives_pprof(one, NULL);
    rk_profile_free(four);
    buffer_free(&text);
}

enum { STRINGS = 12, MAPPINGS = 4, FUNCTIONS = 8, LOCATIONS = 12 };

/* Fields `first` to `last`, each with a number below the bound. */
static void add_random_fields(struct buffer *text, uint64_t *seed, int first, int last,
                              uint32_t bound)
{
    for (int field = first; field <= last; field++)
        buffer_printf(text, "%d:%u ", field, random_below(seed, bound));
}

static void add_random_tables(struct buffer *text, uint64_t *seed)
{
    for (int id = 1; id <= MAPPINGS; id++) {
        buffer_printf(text, "3{1:%d 2:-%d ", id, id);
        add_random_fields(text, seed, 3, 6, STRINGS);
        add_random_fields(text, seed, 7, 10, 2);
        buffer_add_text(text, "} ");
    }
    for (int id = 1; id <= FUNCTIONS; id++) {
        buffer_printf(text, "5{1:%d 5:%d ", id, id);
        add_random_fields(text, seed, 2, 4, STRINGS);
        buffer_add_text(text, "} ");
    }
    for (int id = 1; id <= LOCATIONS; id++) {
        buffer_printf(text, "4{1:%d ", id);
        add_random_fields(text, seed, 2, 3, MAPPINGS + 1);
        add_random_fields(text, seed, 5, 5, 2);
        for (uint32_t lines = random_below(seed, 4); lines--;) {
            buffer_printf(text, "4{1:%u ", 1 + random_below(seed, FUNCTIONS));
            add_random_fields(text, seed, 2, 3, 3);
            buffer_add_text(text, "} ");
        }
        buffer_add_text(text, "} ");
    }
}

/* Its last label keeps it from merging with another. Labels are in the order of their keys. */
static void add_random_sample(struct buffer *text, uint64_t *seed, uint32_t types, int number)
{
    buffer_add_text(text, "2{");
    for (uint32_t depth = random_below(seed, 6); depth--;)
        buffer_printf(text, "1:%u ", 1 + random_below(seed, LOCATIONS));
    while (types--)
        buffer_printf(text, "2:%d ", (int)random_below(seed, 9) - 2);
    for (uint32_t labels = random_below(seed, 3); labels--;)
        buffer_printf(text, "3{1:1 2:%u} ", 1 + random_below(seed, STRINGS - 1));
    buffer_printf(text, "3{1:2 3:%d 4:%u}} ", number, 1 + random_below(seed, STRINGS - 1));
}

static struct buffer random_pprof(uint64_t seed)
{
    struct buffer text = {0};
    uint32_t types = 1 + random_below(&seed, 3);
    for (uint32_t i = 0; i <= types; i++) {
        buffer_add_text(&text, i < types ? "1{" : "11{");
        buffer_printf(&text, "1:%u ", 1 + random_below(&seed, STRINGS - 1));
        add_random_fields(&text, &seed, 2, 2, STRINGS);
        buffer_add_text(&text, "} ");
    }
    for (int number = -5; number < 25; number++)
        add_random_sample(&text, &seed, types, number);
    add_random_tables(&text, &seed);
    add_random_fields(&text, &seed, 9, 10, INT32_MAX);
    add_random_fields(&text, &seed, 12, 15, STRINGS);
    add_random_fields(&text, &seed, 13, 13, STRINGS);
    buffer_add_text(&text, "6'' ");
    for (int i = 1; i < STRINGS; i++)
        buffer_printf(&text, "6'dir/s;%d' ", i);
    struct buffer bytes = encoded(buffer_text(&text));
    buffer_free(&text);
    return bytes;
}

TEST(pprof_to_pprof_changes_nothing)
{
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        struct buffer bytes = random_pprof(seed);
        struct buffer original = described(unpacked(buffer_span(&bytes)));
        assert_written(read_bytes(buffer_span(&bytes), WITH_CALL_SITES), buffer_text(&original));
        assert_survives_pprof(read_bytes(buffer_span(&bytes), WITH_CALL_SITES), TO_PPROF);
        buffer_free(&original);
        buffer_free(&bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folded_to_pprof_and_back_changes_nothing),
        cmocka_unit_test(the_bytes_do_not_depend_on_threads),
        cmocka_unit_test(pprof_to_pprof_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
