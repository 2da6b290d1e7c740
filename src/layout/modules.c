#include "layout/modules.h"

/* A pattern applies to a function's file if that is known, and else to its name, which may hold
 * the file's; or to its module; or to its name alone. */
enum subject { OF_PLACE, OF_MODULE, OF_NAME };

struct module_pattern {
    enum subject subject;
    struct regex *regex;
};

/* The first of these that matches names the module, by its one group. */
static const struct {
    enum subject subject;
    const char *pattern;
} PATTERNS[] = {
    /* Scripts belong to a package that is installed, to the runtime, to a folder, or to a file. */
    {OF_PLACE, "^.*(?:site-packages|dist-packages|node_modules)/((?:@[^/]+/)?[^/:)]+)"},
    {OF_PLACE, "(?:^|[ (])(node):[a-z_]"},
    {OF_PLACE, "\\b(python[\\d.]+)/"},
    {OF_PLACE, "(?:^|\\()([\\w-]+)/\\S*\\.(?:py|rb|php)(?::|\\)|$)"},
    {OF_PLACE, "(?:^|[ (/])([\\w.-]+\\.(?:py|[cm]?js|tsx?|rb|php))(?::|\\)|$)"},
    /* Templates of the standard libraries are compiled into the program, but are not its own. */
    {OF_NAME, "^(?:[\\w:*&]+ )?<?&?(std|__gnu_cxx|core|alloc)::"},
    /* Native code belongs to its library, unless that is a file that a JIT compiler wrote. */
    {OF_MODULE, "(?:^|[/\\\\])(?!perf-\\d+\\.map|jitted-|\\[unknown)([^/\\\\]+)$"},
    {OF_NAME, "^([^`\\s]+)`"},
    /* These are Go's import paths, Java's packages, Go's own packages, and namespaces or crates. */
    {OF_NAME, "^([\\w-]+(?:\\.[\\w-]+)+(?:/[\\w-]+){1,2})"},
    {OF_NAME, "^L?((?:(?:com|org|io|net)/)?[a-z]\\w*/[a-z]\\w*)(?:/[a-z]\\w*)*/[A-Z]"},
    {OF_NAME, "^((?:(?:com|org|io|net)\\.)?[a-z]\\w*\\.[a-z][a-z\\d_]*)(?:\\.[a-z]\\w*)*\\.[A-Z]"},
    {OF_NAME,
     "^L?([a-z][\\w/]*)(?:/[A-Z]|\\.(?!isra\\.|part\\.|constprop\\.|llvm\\.|cold\\b)[A-Za-z(_])"},
    {OF_NAME, "^(?:[\\w:*&]+ )?<?&?(\\w+)::"},
};

static rk_status module_of(const struct modules *modules, const struct described_name *frame,
                           struct span *module, rk_error *error)
{
    /* Go and Rust link every package into the program, whose name would tell none from another. */
    bool is_linked_in = span_ends(frame->file, ".go") || span_ends(frame->file, ".rs");
    const struct span subjects[] = {
        [OF_PLACE] = frame->file.size && !frame->has_other_files ? frame->file : frame->name,
        [OF_MODULE] = is_linked_in ? SPAN("") : frame->module,
        [OF_NAME] = frame->name};
    *module =
        frame->kind == KIND_KERNEL || span_ends(frame->name, "_[k]") ? SPAN("kernel") : SPAN("");
    for (size_t i = 0; !module->size && i < modules->patterns.count; i++) {
        const struct module_pattern *pattern = &modules->patterns.at[i];
        TRY(regex_first_group(pattern->regex, subjects[pattern->subject], module, error));
    }
    return RK_OK;
}

static rk_status compile_patterns(struct modules *modules, rk_error *error)
{
    if (!vec_extend(&modules->patterns, COUNT_OF(PATTERNS)))
        return fail_memory(error);
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        modules->patterns.at[i].subject = PATTERNS[i].subject;
        TRY(regex_compile(&modules->patterns.at[i].regex, span_of(PATTERNS[i].pattern), error));
    }
    return RK_OK;
}

/* Modules are ranked by how much of the picture they cover. Callers count as much as leaves, since
 * one's own code is often all callers. */
static rk_status sum_areas(struct modules *modules, const rk_tree *tree, const double *of_names,
                           double *of_modules, rk_error *error)
{
    for (string_id name = 1; name < intern_count(&tree->names); name++) {
        if (of_names[name] <= 0)
            continue;
        struct described_name frame = describe_name(tree, tree_string(tree, name));
        struct span module = {0};
        TRY(module_of(modules, &frame, &module, error));
        of_modules[intern_add(&modules->names, module)] += of_names[name];
    }
    return modules->names.failed ? fail_memory(error) : RK_OK;
}

static bool is_larger(const struct modules *modules, const double *areas, uint32_t a, uint32_t b)
{
    if (areas[a] != areas[b])
        return areas[a] > areas[b];
    return span_compare(intern_key(&modules->names, a), intern_key(&modules->names, b)) < 0;
}

static void choose_largest(struct modules *modules, double *areas)
{
    size_t known = intern_count(&modules->names) - 1;
    modules->has_others = areas[0] > 0 || known > MODULE_HUES;
    while (modules->count < MIN(known, MODULE_HUES)) {
        uint32_t largest = 1;
        for (uint32_t id = 2; id <= known; id++)
            largest = is_larger(modules, areas, id, largest) ? id : largest;
        modules->largest[modules->count++] = largest;
        areas[largest] = -1;
    }
}

rk_status modules_init(struct modules *modules, const rk_tree *tree, rk_error *error)
{
    TRY(compile_patterns(modules, error));
    size_t names = intern_count(&tree->names);
    double *areas = array_new(2 * names, sizeof *areas);
    if (!areas)
        return fail_memory(error);
    for (size_t node = 1; node < tree->nodes.count; node++)
        areas[tree->nodes.at[node].name] += tree->nodes.at[node].width;
    rk_status status = sum_areas(modules, tree, areas, areas + names, error);
    choose_largest(modules, areas + names);
    free(areas);
    return status;
}

void modules_free(struct modules *modules)
{
    for (size_t i = 0; i < modules->patterns.count; i++)
        regex_free(modules->patterns.at[i].regex);
    vec_free(&modules->patterns);
    intern_free(&modules->names);
}

struct color module_hue(size_t rank)
{
    static const struct color hues[MODULE_HUES + 1] = {
        CHANNELS(0xf7a45c), CHANNELS(0x7db6f0), CHANNELS(0x8fcf7e), CHANNELS(0xc9a0ea),
        CHANNELS(0xf0d84e), CHANNELS(0xf2807c), CHANNELS(0x5fd0c8), CHANNELS(0xf5a8d0),
        CHANNELS(0xbda07a), CHANNELS(0xb4bd52), CHANNELS(0xc4c7cc)};
    return hues[MIN(rank, MODULE_HUES)];
}

static uint8_t lighten(uint8_t level, double shade)
{
    return (uint8_t)(level + (UINT8_MAX - level) * shade / 4);
}

rk_status modules_color(const struct modules *modules, const struct described_name *frame,
                        double shade, struct color *color, rk_error *error)
{
    struct span module = {0};
    TRY(module_of(modules, frame, &module, error));
    uint32_t id = intern_find(&modules->names, module);
    size_t rank = 0;
    while (rank < modules->count && modules->largest[rank] != id)
        rank++;
    struct color hue = module_hue(rank < modules->count ? rank : MODULE_HUES);
    *color = (struct color){lighten(hue.red, shade), lighten(hue.green, shade),
                            lighten(hue.blue, shade)};
    return RK_OK;
}
