/* What must hold for any profile, tried on seeded random ones. */
#include "support.h"

enum { SEEDS = 300, MOST_DEPTH = 8, EVENTS = 40 };

#define FOR_EACH_SEED(seed) for (uint64_t seed = 1; seed <= SEEDS; seed++)

/* Random calls of few names, as a trace. Each call's name ends in its number if `is_numbered`. */
static struct buffer random_trace(uint64_t seed, bool is_numbered)
{
    struct buffer text = {0};
    uint32_t depth = 0;
    uint32_t time = 0;
    buffer_add_char(&text, '[');
    for (int event = 0; event < EVENTS || depth; event++) {
        bool opens = event < EVENTS && (!depth || (depth < MOST_DEPTH && random_below(&seed, 2)));
        buffer_printf(&text, "%s{\"pid\":1,\"tid\":1,\"ph\":\"%c\",\"ts\":%u,\"%s\":\"%c",
                      event ? "," : "", opens ? 'B' : 'E', time, opens ? "name" : "note",
                      'a' + random_below(&seed, 3));
        buffer_printf(&text, is_numbered ? "%d\"}" : "\"}", event);
        depth = opens ? depth + 1 : depth - 1;
        /* Every call takes time, but often none passes between two. */
        time += opens ? 1 + random_below(&seed, 3) : depth ? random_below(&seed, 2) : 0;
    }
    buffer_add_char(&text, ']');
    return text;
}

static rk_profile *random_chart(uint64_t seed, bool is_numbered)
{
    struct buffer text = random_trace(seed, is_numbered);
    rk_profile *profile = read_bytes(buffer_span(&text), READ_WITH(.keep_order = true));
    buffer_free(&text);
    return profile;
}

static rk_profile *random_cut_profile(uint64_t seed, bool is_chart)
{
    struct buffer text = {0};
    for (int line = 0; line < 30; line++) {
        buffer_add_text(&text, random_below(&seed, 3) ? "main" : "[truncated]");
        for (uint32_t depth = random_below(&seed, MOST_DEPTH); depth > 0; depth--)
            buffer_printf(&text, ";%c", 'a' + random_below(&seed, 3));
        buffer_printf(&text, " %u.%u\n", 1 + random_below(&seed, 9), 25 * random_below(&seed, 4));
    }
    rk_profile *profile = read_bytes(buffer_span(&text), READ_WITH(.keep_order = is_chart));
    buffer_free(&text);
    return profile;
}

static rk_tree *tree_of(const rk_profile *profile)
{
    rk_tree *tree = NULL;
    assert_ok(rk_tree_build(&tree, profile, NULL, &error));
    return tree;
}

/* The calls that have any width, by their first letters. */
static struct buffer calls_of(const rk_profile *profile)
{
    struct buffer text = {0};
    rk_tree *tree = tree_of(profile);
    for (rk_node node = 1; node < rk_tree_size(tree); node++) {
        int depth = 0;
        for (rk_node above = node; above != RK_ROOT; above = rk_node_parent(tree, above))
            depth++;
        if (rk_node_measure(tree, node, RK_MEASURE_WIDTH) > 0)
            buffer_printf(&text, "%d %c %g %g\n", depth, rk_node_name(tree, node)[0],
                          rk_node_measure(tree, node, RK_MEASURE_OFFSET),
                          rk_node_measure(tree, node, RK_MEASURE_WIDTH));
    }
    rk_tree_free(tree);
    return text;
}

/* Frees both profiles. */
static void assert_same_calls(rk_profile *a, rk_profile *b)
{
    struct buffer calls[] = {calls_of(a), calls_of(b)};
    assert_string_equal(buffer_text(&calls[0]), buffer_text(&calls[1]));
    buffer_free(&calls[0]);
    buffer_free(&calls[1]);
    rk_profile_free(a);
    rk_profile_free(b);
}

/* Repair shares weights out in hundredths, which a double does not hold exactly. */
#define ROUNDING 1e-9

static void assert_sound_tree(const rk_profile *profile, double total)
{
    rk_tree *tree = tree_of(profile);
    double own = 0;
    for (rk_node node = 0; node < rk_tree_size(tree); node++) {
        double end = rk_node_measure(tree, node, RK_MEASURE_OFFSET) +
                     rk_node_measure(tree, node, RK_MEASURE_WIDTH);
        assert_true(rk_node_measure(tree, node, RK_MEASURE_OFFSET) >= 0);
        assert_true(end <=
                    rk_node_measure(tree, rk_node_parent(tree, node), RK_MEASURE_WIDTH) + ROUNDING);
        assert_true(rk_node_measure(tree, node, RK_MEASURE_GUESSED) <=
                    rk_node_measure(tree, node, RK_MEASURE_TOTAL));
        own += rk_node_measure(tree, node, RK_MEASURE_OWN);
    }
    assert_true(own > total - ROUNDING && own < total + ROUNDING);
    assert_true(rk_node_measure(tree, RK_ROOT, RK_MEASURE_TOTAL) == total);
    rk_tree_free(tree);
}

TEST(weight_is_conserved_and_children_fit_their_parents)
{
    FOR_EACH_SEED (seed) {
        rk_profile *profile = random_cut_profile(seed, seed % 2);
        double total = rk_profile_total(profile);
        assert_sound_tree(profile, total);
        assert_ok(rk_guess(profile, NULL, &error));
        assert_sound_tree(profile, total);
        assert_ok(rk_filter(
            profile, FILTER_WITH(.hide = LIST("a"), .fold_recursion = true, .reverse = seed % 3),
            &error));
        assert_sound_tree(profile, total);
        struct buffer text = exported(profile, NULL);
        rk_profile *again = read_bytes(buffer_span(&text), NULL);
        assert_true(rk_profile_total(again) == total);
        buffer_free(&text);
        rk_profile_free(again);
        rk_profile_free(profile);
    }
}

TEST(any_nesting_of_calls_survives_chart_text)
{
    FOR_EACH_SEED (seed) {
        rk_profile *chart = random_chart(seed, false);
        struct buffer text = exported(chart, NULL);
        assert_same_calls(chart, read_bytes(buffer_span(&text), READ_WITH(.keep_order = true)));
        buffer_free(&text);
    }
}

/* Where every call has a name of its own, names tell calls apart. There no call may be in two
 * nodes, and where names repeat, the nodes must be the same. */
TEST(no_filter_splits_a_call_or_fuses_two)
{
    const rk_filter_options *filters[] = {
        FILTER_WITH(.hide = LIST("^a")), FILTER_WITH(.ignore = LIST("^b")),
        FILTER_WITH(.focus = LIST("^c")), FILTER_WITH(.rename = LIST("^a=b"))};
    FOR_EACH_SEED (seed) {
        rk_profile *numbered = random_chart(seed, true);
        rk_profile *plain = random_chart(seed, false);
        const rk_filter_options *filter = filters[seed % COUNT_OF(filters)];
        rk_status status = rk_filter(numbered, filter, NULL);
        assert_int_equal(rk_filter(plain, filter, NULL), status);
        assert_true(status == RK_OK || status == RK_ERROR_EMPTY);
        rk_tree *tree = tree_of(numbered);
        for (rk_node a = 1; a < rk_tree_size(tree); a++)
            for (rk_node b = 1; b < a && rk_node_name(tree, a)[0] != '['; b++)
                assert_string_not_equal(rk_node_name(tree, a), rk_node_name(tree, b));
        rk_tree_free(tree);
        assert_same_calls(numbered, plain);
    }
}

TEST(a_picture_gives_back_its_stacks_with_or_without_guesses)
{
    FOR_EACH_SEED (seed) {
        bool is_chart = seed % 2;
        rk_profile *recorded = random_cut_profile(seed, is_chart);
        rk_profile *repaired = random_cut_profile(seed, is_chart);
        assert_ok(rk_guess(repaired, NULL, &error));
        struct buffer file =
            rendered(repaired, LAYOUT_WITH(.embed = repaired), (rk_image_format)(seed % 3));
        assert_same_calls(recorded,
                          read_bytes(buffer_span(&file), READ_WITH(.keep_order = is_chart)));
        assert_same_calls(repaired,
                          read_bytes(buffer_span(&file),
                                     READ_WITH(.keep_order = is_chart, .keep_guesses = true)));
        buffer_free(&file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weight_is_conserved_and_children_fit_their_parents),
        cmocka_unit_test(any_nesting_of_calls_survives_chart_text),
        cmocka_unit_test(no_filter_splits_a_call_or_fuses_two),
        cmocka_unit_test(a_picture_gives_back_its_stacks_with_or_without_guesses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
