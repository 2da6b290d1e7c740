#include "guess/survey.h"

#include <math.h>

enum { TOP_DEPTH = MOST_CONTEXT + 2, LONGEST_MARKER = 32 };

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
        in_weights |= profile->samples.at[id].is_cut && weights.weight;
        in_baseline |= profile->samples.at[id].is_cut && weights.baseline;
    }
    return in_weights == in_baseline;
}

static void measure_stacks(struct survey *survey, const bool *is_kernel)
{
    const struct stacks *stacks = &survey->profile->stacks;
    for (stack_id id = 1; id < stacks->entries.count; id++) {
        stack_id parent = stacks_parent(stacks, id);
        location_id location = frame_location(stacks_leaf(stacks, id));
        uint32_t depth = survey->depths[parent] + 1;
        survey->depths[id] = depth;
        survey->user_depths[id] = is_kernel[location] ? survey->user_depths[parent] : depth;
        survey->tops[id] = depth <= TOP_DEPTH ? id : survey->tops[parent];
        uint32_t *deepest = &survey->deepest[survey->names[location]];
        *deepest = MAX(*deepest, depth);
    }
}

/* perf's limit is on the user's frames, and the kernel's come on top. But where most stacks are the
 * kernel's alone, the limit is on those. */
static bool is_of_kernel(const struct survey *survey)
{
    const rk_profile *profile = survey->profile;
    size_t count = 0;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        const struct sample *sample = &profile->samples.at[id];
        count += survey->user_depths[sample->stack] <= sample->context;
    }
    return count * 2 > profile->samples.count;
}

bool survey_init(struct survey *survey, const rk_profile *profile)
{
    size_t stacks = profile->stacks.entries.count;
    size_t names = intern_count(&profile->symbols.strings);
    *survey = (struct survey){
        .profile = profile,
        .trusts_flags = can_trust_flags(profile),
        .has_call_sites = has_call_sites(&profile->symbols),
        .depths = array_new(stacks, sizeof *survey->depths),
        .user_depths = array_new(stacks, sizeof *survey->user_depths),
        .tops = array_new(stacks, sizeof *survey->tops),
        .deepest = array_new(names, sizeof *survey->deepest),
        .is_marker = array_new(names, sizeof *survey->is_marker),
    };
    bool *is_kernel = find_kernel_locations(profile);
    survey->names = names_of_locations(&profile->symbols);
    bool has_memory = survey->names && survey->depths && survey->user_depths && survey->tops &&
                      survey->deepest && survey->is_marker && is_kernel;
    if (has_memory) {
        measure_stacks(survey, is_kernel);
        if (is_of_kernel(survey))
            memcpy(survey->user_depths, survey->depths, stacks * sizeof *survey->depths);
        for (string_id name = 0; name < names; name++)
            survey->is_marker[name] =
                survey->deepest[name] && is_marker_name(profile_string(profile, name));
    }
    free(is_kernel);
    return has_memory;
}

void survey_free(struct survey *survey)
{
    free(survey->names);
    free(survey->depths);
    free(survey->user_depths);
    free(survey->tops);
    free(survey->deepest);
    free(survey->is_marker);
}

/* The name of the frame that has `position` frames before it, or 0 if there is none. */
static string_id name_at(const struct survey *survey, stack_id stack, uint32_t position)
{
    const struct stacks *stacks = &survey->profile->stacks;
    if (position >= survey->depths[stack])
        return 0;
    if (position < TOP_DEPTH)
        stack = survey->tops[stack];
    for (uint32_t depth = survey->depths[stack]; depth > position + 1; depth--)
        stack = stacks_parent(stacks, stack);
    return survey->names[frame_location(stacks_leaf(stacks, stack))];
}

struct shape survey_shape(const struct survey *survey, sample_id id, uint32_t context)
{
    const struct sample *sample = &survey->profile->samples.at[id];
    bool is_cut = sample->is_cut && survey->trusts_flags;
    struct shape shape = {.context = is_cut ? sample->context : MAX(context, sample->context)};
    shape.root = name_at(survey, sample->stack, shape.context);
    shape.is_marked = shape.root && (is_cut || survey->is_marker[shape.root]);
    if (shape.is_marked)
        shape.root = name_at(survey, sample->stack, shape.context + 1);
    uint32_t before_body = shape.context + shape.is_marked;
    if (shape.root && !sample->join)
        shape.depth = MAX(survey->user_depths[sample->stack], before_body + 1) - before_body;
    return shape;
}

int survey_marker_context(const struct survey *survey)
{
    const struct stacks *stacks = &survey->profile->stacks;
    uint32_t least = MOST_CONTEXT + 2;
    for (stack_id id = 1; id < stacks->entries.count; id++)
        if (survey->depths[id] < least && !frame_is_guessed(stacks_leaf(stacks, id)) &&
            survey->is_marker[survey->names[stacks_leaf(stacks, id)]])
            least = survey->depths[id];
    return least <= MOST_CONTEXT + 1 ? (int)least - 1 : -1;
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
