/* A random tree, printed as Instruments would print it, comes back within the rounding. */
#include "support.h"

#include "util/number.h"
#include "util/vec.h"

#include <math.h>

enum { SEEDS = 400, MOST_STACKS = 40, MOST_FRAMES = 7, NAMES = 4, THREADS = 2 };
enum { MOST_NODES = 2 + THREADS + MOST_STACKS * MOST_FRAMES, PROCESS = 0, CONTEXT_ROWS = 2 };

/* Times are nanoseconds. */
struct node {
    int parent;
    int depth;
    int name;
    double total;
    double own; /* Of the stacks that end here. */
};

struct tree {
    struct node nodes[MOST_NODES];
    int count;
    bool is_inverted;
    char point;
};

struct printed {
    double digits; /* Hundredths of the unit. */
    double unit;
    const char *symbol;
};

static struct printed print_time(double time)
{
    static const struct printed units[] = {
        {0, 60e9, "min"}, {0, 1e9, "s"}, {0, 1e6, "ms"}, {0, 1e3, "µs"}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(units) && time < units[i].unit)
        i++;
    return (struct printed){round(100 * time / units[i].unit), units[i].unit, units[i].symbol};
}

static double half_digit(double time)
{
    return time > 0 ? print_time(time).unit / 200 : 0;
}

static int child_of(struct tree *tree, int parent, int name, double time)
{
    int child = parent + 1;
    while (child < tree->count &&
           (tree->nodes[child].parent != parent || tree->nodes[child].name != name))
        child++;
    if (child == tree->count)
        tree->nodes[tree->count++] =
            (struct node){.parent = parent, .depth = tree->nodes[parent].depth + 1, .name = name};
    tree->nodes[child].total += time;
    return child;
}

/* A tree of either direction has the same random shape; only its meaning differs. */
static void grow(struct tree *tree, uint64_t *seed)
{
    tree->count = 1;
    for (uint32_t stacks = 1 + random_below(seed, MOST_STACKS); stacks--;) {
        double time = 1 + random_below(seed, 99999);
        time *= pow(10, 2 + random_below(seed, 5));
        tree->nodes[PROCESS].total += time;
        int node = child_of(tree, PROCESS, (int)random_below(seed, THREADS), time);
        for (uint32_t frames = 1 + random_below(seed, MOST_FRAMES); frames--;)
            node = child_of(tree, node, (int)random_below(seed, NAMES), time);
        tree->nodes[node].own += time;
    }
}

static void add_time(struct buffer *text, double time, char point)
{
    struct printed printed = print_time(time);
    long long digits = llround(printed.digits);
    if (time > 0)
        buffer_printf(text, "%lld%c%02lld %s", digits / 100, point, digits % 100, printed.symbol);
    else
        buffer_add_text(text, "0 s");
}

static void add_name(struct buffer *text, const struct node *node)
{
    if (node->depth == 0)
        buffer_add_text(text, "kiln (41)");
    else
        buffer_printf(text, node->depth == 1 ? "worker 0x%d" : "f%d", node->name);
}

static void add_row(struct buffer *text, const struct tree *tree, const struct node *node)
{
    double inverted_self = node->depth == CONTEXT_ROWS ? node->total : 0;
    add_time(text, node->total, tree->point);
    buffer_printf(text, "  0%c0%%\t", tree->point);
    add_time(text, tree->is_inverted ? inverted_self : node->own, tree->point);
    buffer_printf(text, "\t \t%*s", node->depth, "");
    add_name(text, node);
    buffer_add_char(text, '\n');
}

static struct buffer print_tree(const struct tree *tree)
{
    struct buffer text = {0};
    buffer_add_text(&text, "Weight\tSelf Weight\t\tSymbol Name\n");
    int pending[MOST_NODES] = {PROCESS};
    for (size_t count = 1; count;) {
        int node = pending[--count];
        add_row(&text, tree, &tree->nodes[node]);
        for (int child = node + 1; child < tree->count; child++)
            if (tree->nodes[child].parent == node)
                pending[count++] = child;
    }
    return text;
}

/* The weight of the stack that ends at a node. Folded lines are found by "\nSTACK ". */
static double weight_read(const struct tree *tree, int node, const char *folded)
{
    const struct node *path[CONTEXT_ROWS + MOST_FRAMES] = {0};
    int last = tree->nodes[node].depth;
    for (int depth = last; depth >= 0; depth--, node = tree->nodes[node].parent) {
        bool turns = tree->is_inverted && depth >= CONTEXT_ROWS;
        path[turns ? CONTEXT_ROWS + last - depth : depth] = &tree->nodes[node];
    }
    struct buffer start = {0};
    for (int depth = 0; depth <= last; depth++) {
        buffer_add_char(&start, depth ? ';' : '\n');
        add_name(&start, path[depth]);
    }
    buffer_add_char(&start, ' ');
    const char *line = strstr(folded, buffer_text(&start));
    struct decimal weight = {0};
    if (line) {
        struct span rest = span_of(line + start.size);
        assert_null(decimal_parse(span_take(&rest, '\n'), &weight));
    }
    buffer_free(&start);
    return decimal_to_double(weight) * 1e6;
}

/* A remainder is off by at most the rounding of its cells, and one that small is dropped. */
static double tolerance(const struct tree *tree, int node, double weight)
{
    if (tree->nodes[node].own == 0)
        return 0;
    if (!tree->is_inverted)
        return half_digit(tree->nodes[node].own) + 1;
    double rounding = half_digit(tree->nodes[node].total);
    for (int child = node + 1; child < tree->count; child++)
        if (tree->nodes[child].parent == node)
            rounding += half_digit(tree->nodes[child].total);
    return (weight > 0 ? rounding : 2 * rounding) + 1;
}

static void assert_round_trip(uint64_t seed, bool is_inverted)
{
    struct tree tree = {.is_inverted = is_inverted, .point = seed % 2 ? ',' : '.'};
    uint64_t sequence = seed;
    grow(&tree, &sequence);
    struct buffer text = print_tree(&tree);
    rk_profile *profile = read_bytes(buffer_span(&text), READ_WITH(.strict = true));
    struct buffer lines = exported(profile, NULL);
    buffer_clear(&text);
    buffer_printf(&text, "\n%s", buffer_text(&lines));

    double total = 0;
    for (int node = 0; node < tree.count; node++) {
        double weight = weight_read(&tree, node, buffer_text(&text));
        total += weight;
        if (weight < 0 || fabs(weight - tree.nodes[node].own) > tolerance(&tree, node, weight))
            fail_msg("seed %ju, node %d: %lld ns, not %lld", (uintmax_t)seed, node, llround(weight),
                     llround(tree.nodes[node].own));
    }
    /* So no other stack has any weight. */
    assert_true(fabs(total - rk_profile_total(profile) * 1e6) < 1);
    buffer_free(&lines);
    buffer_free(&text);
    rk_profile_free(profile);
}

TEST(an_inverted_export_comes_back)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        assert_round_trip(seed, true);
}

TEST(a_regular_export_comes_back)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        assert_round_trip(seed, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inverted_export_comes_back),
        cmocka_unit_test(a_regular_export_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
