#include "guess/survey.h"

#include <math.h>

enum { LONGEST_MARKER = 32 };

/* "[truncated]", "<Truncated-stack>", ".(truncated)." and the like. */
static bool is_marker_name(struct span name)
{
    char letters[LONGEST_MARKER];
    size_t count = 0;
    if (name.size > LONGEST_MARKER || !name.size || is_letter(name.at[0]) || name.at[0] == '_')
        return false;
    for (size_t i = 0; i < name.size; i++)
        if (is_letter(name.at[i]))
            letters[count++] = (char)(name.at[i] | 0x20);
    static const char *const words[] = {"truncated", "truncatedstack", "stacktruncated",
                                        "truncatedframes"};
    return span_is_any((struct span){letters, count}, words, COUNT_OF(words));
}

static bool *find_kernel_locations(const rk_profile *profile)
{
    const struct symbols *symbols = &profile->symbols;
    bool *is_kernel = array_new(intern_count(&symbols->locations), sizeof *is_kernel);
    for (location_id id = 1; is_kernel && id < intern_count(&symbols->locations); id++) {
        struct function function =
            symbols_function(symbols, symbols_location(symbols, id).function);
        is_kernel[id] = function.kind == KIND_KERNEL ||
                        span_ends(symbols_string(symbols, function.name), "_[k]");
    }
    return is_kernel;
}

static bool has_call_sites(const struct symbols *symbols)
{
    for (location_id id = 1; id < intern_count(&symbols->locations); id++)
        if (symbols_location(symbols, id).address || symbols_location(symbols, id).line)
            return true;
    return false;
}

/* If only one side of a differential can flag its cuts, repairing those would make up a change. */
static bool can_trust_flags(const rk_profile *profile)
{
    bool in_weights = false;
    bool in_baseline = false;
    for (sample_id id = 0; profile->baseline != NO_COLUMN && id < profile->samples.count; id++) {
        struct weights weights = profile_weights(profile, id);
        in_weights |= profile->samples.at[id].is_truncated && weights.weight;
        in_baseline |= profile->samples.at[id].is_truncated && weights.baseline;
    }
    return in_weights == in_baseline;
}

/* Turns the sketch of a stack's parent into its own. */
static bool extend_sketch(struct survey *survey, struct sketch *sketch, stack_id stack,
                          const bool *is_kernel)
{
    location_id location = frame_location(stacks_leaf(&survey->profile->stacks, stack));
    sketch->depth++;
    sketch->user_depth = is_kernel[location] ? sketch->user_depth : sketch->depth;
    sketch->leaf = survey->names[location];
    survey->deepest[sketch->leaf] = MAX(survey->deepest[sketch->leaf], sketch->depth);
    if (sketch->depth > TOP_DEPTH)
        return true;
    struct top top = survey->tops.at[sketch->top];
    top.stack = stack;
    top.names[top.depth++] = sketch->leaf;
    sketch->top = (uint32_t)survey->tops.count;
    return vec_push(&survey->tops, top);
}

static bool sketch_samples(struct survey *survey)
{
    const rk_profile *profile = survey->profile;
    struct sketch *of_stack = array_new(profile->stacks.entries.count, sizeof *of_stack);
    bool *is_kernel = find_kernel_locations(profile);
    bool has_memory = of_stack && is_kernel && vec_extend(&survey->tops, 1);
    for (stack_id id = 1; has_memory && id < profile->stacks.entries.count; id++) {
        of_stack[id] = of_stack[stacks_parent(&profile->stacks, id)];
        has_memory = extend_sketch(survey, &of_stack[id], id, is_kernel);
    }
    for (sample_id id = 0; has_memory && id < profile->samples.count; id++)
        survey->sketches[id] = of_stack[profile->samples.at[id].stack];
    free(of_stack);
    free(is_kernel);
    return has_memory;
}

/* perf's limit is on the user's frames, and the kernel's come on top. But where most stacks are the
 * kernel's alone, the limit is on those. */
static bool is_mostly_kernel(const struct survey *survey)
{
    const rk_profile *profile = survey->profile;
    size_t count = 0;
    for (sample_id id = 0; id < profile->samples.count; id++)
        count += survey->sketches[id].user_depth <= profile->samples.at[id].context;
    return count * 2 > profile->samples.count;
}

bool survey_init(struct survey *survey, const rk_profile *profile)
{
    size_t names = intern_count(&profile->symbols.strings);
    *survey = (struct survey){
        .profile = profile,
        .trusts_flags = can_trust_flags(profile),
        .has_call_sites = has_call_sites(&profile->symbols),
        .names = names_of_locations(&profile->symbols),
        .sketches = array_new(profile->samples.count, sizeof *survey->sketches),
        .deepest = array_new(names, sizeof *survey->deepest),
        .is_marker = array_new(names, sizeof *survey->is_marker),
    };
    if (!survey->names || !survey->sketches || !survey->deepest || !survey->is_marker ||
        !sketch_samples(survey))
        return false;
    survey->counts_kernel = is_mostly_kernel(survey);
    for (string_id name = 0; name < names; name++)
        survey->is_marker[name] =
            survey->deepest[name] && is_marker_name(profile_string(profile, name));
    return true;
}

void survey_free(struct survey *survey)
{
    free(survey->names);
    free(survey->sketches);
    vec_free(&survey->tops);
    free(survey->deepest);
    free(survey->is_marker);
}

stack_id survey_prefix(const struct survey *survey, sample_id id, uint32_t depth)
{
    const struct sketch *sketch = &survey->sketches[id];
    const struct top *top = &survey->tops.at[sketch->top];
    stack_id stack = depth <= TOP_DEPTH ? top->stack : survey->profile->samples.at[id].stack;
    for (uint32_t at = depth <= TOP_DEPTH ? top->depth : sketch->depth; at > depth; at--)
        stack = stacks_parent(&survey->profile->stacks, stack);
    return stack;
}

/* The name of the frame that has `position` frames before it, or 0 if there is none. */
static string_id name_at(const struct survey *survey, sample_id id, uint32_t position)
{
    const struct sketch *sketch = &survey->sketches[id];
    if (position < TOP_DEPTH)
        return survey->tops.at[sketch->top].names[position];
    if (position >= sketch->depth)
        return 0;
    stack_id stack = survey_prefix(survey, id, position + 1);
    return survey->names[frame_location(stacks_leaf(&survey->profile->stacks, stack))];
}

struct shape survey_shape(const struct survey *survey, sample_id id, uint32_t context)
{
    const struct sample *sample = &survey->profile->samples.at[id];
    const struct sketch *sketch = &survey->sketches[id];
    bool is_truncated = sample->is_truncated && survey->trusts_flags;
    struct shape shape = {.context = is_truncated ? sample->context : MAX(context, sample->context),
                          .leaf = sketch->leaf};
    shape.root = name_at(survey, id, shape.context);
    shape.is_marked = shape.root && (is_truncated || survey->is_marker[shape.root]);
    if (shape.is_marked)
        shape.root = name_at(survey, id, shape.context + 1);
    uint32_t before_body = shape.context + shape.is_marked;
    uint32_t depth = survey->counts_kernel ? sketch->depth : sketch->user_depth;
    if (shape.root && !sample->join)
        shape.depth = MAX(depth, before_body + 1) - before_body;
    return shape;
}

int survey_marker_context(const struct survey *survey)
{
    uint32_t least = TOP_DEPTH;
    for (size_t i = 1; i < survey->tops.count; i++) {
        const struct top *top = &survey->tops.at[i];
        if (top->depth < least && survey->is_marker[top->names[top->depth - 1]] &&
            !frame_is_guessed(stacks_leaf(&survey->profile->stacks, top->stack)))
            least = top->depth;
    }
    return least < TOP_DEPTH ? (int)least - 1 : -1;
}

static double count_in(const rk_profile *profile, int column, sample_id sample)
{
    return column == NO_COLUMN ? 0 : (double)value_at(&profile->columns.at[column].values, sample);
}

double evidence_weight(const rk_profile *profile, sample_id sample)
{
    bool has_counts = profile->counts != NO_COLUMN &&
                      (profile->baseline == NO_COLUMN || profile->baseline_counts != NO_COLUMN);
    if (has_counts)
        return fabs(count_in(profile, profile->counts, sample)) +
               fabs(count_in(profile, profile->baseline_counts, sample));
    struct weights weights = profile_weights(profile, sample);
    return (double)weights.weight + (double)weights.baseline;
}
