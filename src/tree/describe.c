/* Copies into a tree all that a picture needs of the profile, apart from its stacks. */
#include "tree/tree.h"

static string_id copy_string(rk_tree *tree, const rk_profile *profile, string_id id)
{
    return intern_add(&tree->names, profile_string(profile, id));
}

static bool copy_strings(rk_tree *tree, const rk_profile *profile, const id_vec *from, id_vec *to)
{
    for (size_t i = 0; i < from->count; i++)
        if (!vec_push(to, copy_string(tree, profile, from->at[i])))
            return false;
    return true;
}

static bool describe_source(rk_tree *tree, const rk_profile *profile)
{
    struct tree_source *source = &tree->source;
    source->sample_type = copy_string(tree, profile, profile_weight_column(profile)->name);
    source->nanoseconds = timeline_has_clock(profile) ? profile->timeline.extent.length
                                                      : profile->provenance.duration_nanos;
    return copy_strings(tree, profile, &profile->sources, &source->inputs) &&
           copy_strings(tree, profile, &profile->selections, &source->selections);
}

static void describe_comparison(rk_tree *tree, const rk_profile *profile, rk_comparison comparison)
{
    const struct verdict *verdict = &profile->comparison.verdict;
    tree->is_differential = rk_profile_is_differential(profile);
    tree->comparison = comparison;
    if (profile->baseline == NO_COLUMN) {
        /* Negative weights are changes already, and have no total to take shares of. */
        tree->comparison = comparison == RK_COMPARE_SHARES ? RK_COMPARE_WEIGHTS : comparison;
    } else if (verdict->is_known && comparison != RK_COMPARE_CLASSIC) {
        tree->verdict = *verdict;
        tree->verdict.text = copy_string(tree, profile, verdict->text);
        for (int side = 0; side < SIDE_COUNT; side++)
            tree->verdict.names[side] = copy_string(tree, profile, verdict->names[side]);
        tree->baseline_factor = verdict->baseline_factor;
    } else if (comparison == RK_COMPARE_SHARES) {
        int64_t before = column_total(&profile->columns.at[profile->baseline]);
        int64_t after = column_total(profile_weight_column(profile));
        tree->baseline_factor = before && after ? (double)after / (double)before : 1;
    }
}

/* Functions of one name share their frames, so a module or a kind holds for a name only if they all
 * agree. Any of their files still tells the language, and the first by name depends on no order. */
static void add_facts(const rk_tree *tree, struct name_facts *known, struct name_facts more)
{
    if (!known->is_set)
        *known = more;
    known->module = known->module == more.module ? more.module : 0;
    known->kind = known->kind == more.kind ? more.kind : KIND_PLAIN;
    if (!more.file || more.file == known->file)
        return;
    known->has_other_files = known->file != 0;
    if (!known->file ||
        span_compare(tree_string(tree, more.file), tree_string(tree, known->file)) < 0)
        known->file = more.file;
}

static bool describe_names(rk_tree *tree, const rk_profile *profile)
{
    for (function_id id = 1; id < intern_count(&profile->symbols.functions); id++) {
        struct function function = symbols_function(&profile->symbols, id);
        if (!function.module && !function.file && function.kind == KIND_PLAIN)
            continue;
        string_id name = copy_string(tree, profile, function.name);
        if (!vec_extend(&tree->facts, (size_t)name + 1))
            return false;
        struct name_facts facts = {.kind = function.kind, .is_set = true};
        facts.module = copy_string(tree, profile, function.module);
        facts.file = copy_string(tree, profile, function.file);
        add_facts(tree, &tree->facts.at[name], facts);
    }
    return true;
}

bool describe_tree(rk_tree *tree, const rk_profile *profile, const rk_tree_options *options)
{
    tree->fingerprint = profile_fingerprint(profile);
    tree->scale = tree->axis.scale = profile_weight_column(profile)->scale;
    tree->sort = options->sort;
    tree->is_chart = profile->is_chart;
    describe_comparison(tree, profile, options->comparison);
    return describe_source(tree, profile) && describe_names(tree, profile) && !tree->names.failed;
}
