#include "guess/sources.h"

/* The profile's id for a reference's string, or 0 if it has no such string. */
static string_id own_string(const struct source_set *sources, const struct source *reference,
                            string_id id)
{
    return intern_find(&sources->at[OWN_SOURCE].profile->symbols.strings,
                       profile_string(reference->profile, id));
}

/* A reference that shows a function deep inside a stack also shows that it is no true root. */
static void learn_depths(struct source_set *sources, const struct source *reference)
{
    uint32_t *deepest = sources->at[OWN_SOURCE].summary.deepest;
    for (string_id id = 1; id < intern_count(&reference->profile->symbols.strings); id++) {
        uint32_t depth = reference->summary.deepest[id];
        string_id name = depth > HEAD_DEPTH ? own_string(sources, reference, id) : 0;
        if (name)
            deepest[name] = MAX(deepest[name], depth);
    }
}

bool source_set_init(struct source_set *sources, const rk_profile *profile,
                     const rk_guess_options *options)
{
    *sources =
        (struct source_set){.at = array_new(options->reference_count + 1, sizeof *sources->at)};
    if (!sources->at)
        return false;
    sources->count = options->reference_count + 1;
    for (size_t i = 0; i < sources->count; i++) {
        struct source *source = &sources->at[i];
        source->profile = i == OWN_SOURCE ? profile : options->references[i - 1];
        if (!summary_init(&source->summary, source->profile))
            return false;
        if (i != OWN_SOURCE)
            learn_depths(sources, source);
    }
    struct source *own = &sources->at[OWN_SOURCE];
    return truncation_init(&own->truncation, &own->summary, options);
}

/* A complete reference gives no sign of where its context ends, so the profile's is tried. That
 * fits if the reference has one of the same context frames, or one of the same true roots after
 * them. */
static bool shares_context(const struct source_set *sources, const struct source *reference)
{
    const struct source *own = &sources->at[OWN_SOURCE];
    uint32_t context = own->truncation.context;
    for (size_t i = 1; context && i < reference->summary.heads.count; i++) {
        const struct head *head = &reference->summary.heads.at[i];
        if (head->depth < context || head->depth > context + 1)
            continue;
        string_id name = own_string(sources, reference, head->names[head->depth - 1]);
        if (own->summary.deepest[name] == head->depth)
            return true;
    }
    return false;
}

static bool examine_reference(const struct source_set *sources, struct source *reference)
{
    rk_guess_options options = {.context = -1};
    if (shares_context(sources, reference))
        options.context = (int)sources->at[OWN_SOURCE].truncation.context;
    return truncation_init(&reference->truncation, &reference->summary, &options);
}

/* `others` holds the names that only references have. They are numbered after the profile's own. */
static bool name_locations(struct source_set *sources, struct source *source, struct intern *others)
{
    const struct symbols *symbols = &source->profile->symbols;
    const struct intern *own_names = &sources->at[OWN_SOURCE].profile->symbols.strings;
    size_t count = intern_count(&symbols->locations);
    source->names = array_new(count, sizeof *source->names);
    source->sites = array_new(count, sizeof *source->sites);
    if (!source->names || !source->sites)
        return false;
    for (location_id id = 1; id < count; id++) {
        struct span text = symbols_string(symbols, source->summary.names[id]);
        name_id name = intern_find(own_names, text);
        if (!name && text.size)
            name = (name_id)intern_count(own_names) + intern_add(others, text);
        if (!vec_extend(&sources->name_hashes, (size_t)name + 1))
            return false;
        uint64_t hash = sources->name_hashes.at[name] = hash_text(text);
        struct location location = symbols_location(symbols, id);
        source->names[id] = name;
        if (!source->summary.has_call_sites)
            location = (struct location){0};
        source->sites[id] =
            (uint32_t)hash_more(hash_more(hash, location.address), (uint64_t)location.line);
    }
    return !others->failed;
}

static void require_of_run(struct source_set *sources, int column)
{
    const rk_profile *profile = sources->at[OWN_SOURCE].profile;
    const int64_vec *values = &profile->columns.at[column].values;
    bool has_addresses = false;
    bool has_labels = false;
    for (sample_id id = 0; id < values->count; id++) {
        has_addresses |= values->at[id] && profile->samples.at[id].addresses;
        has_labels |= values->at[id] && profile->samples.at[id].labels;
    }
    sources->uses_addresses &= has_addresses;
    sources->uses_labels &= has_labels;
}

/* A differential never uses call sites, because they move from one build to the next. */
static void choose_evidence(struct source_set *sources)
{
    struct source *own = &sources->at[OWN_SOURCE];
    sources->uses_addresses = sources->uses_labels = true;
    if (own->profile->baseline == NO_COLUMN)
        return;
    own->summary.has_call_sites = false;
    require_of_run(sources, own->profile->weight);
    require_of_run(sources, own->profile->baseline);
    for (size_t i = 0; i < own->profile->comparison.runs.count; i++)
        require_of_run(sources, own->profile->comparison.runs.at[i].column);
}

bool source_set_prepare(struct source_set *sources)
{
    choose_evidence(sources);
    struct intern others = {0};
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < sources->count; i++)
        has_memory = name_locations(sources, &sources->at[i], &others) &&
                     (i == OWN_SOURCE || examine_reference(sources, &sources->at[i]));
    intern_free(&others);
    return has_memory;
}

void source_set_free(struct source_set *sources)
{
    for (size_t i = 0; i < sources->count; i++) {
        summary_free(&sources->at[i].summary);
        truncation_free(&sources->at[i].truncation);
        free(sources->at[i].names);
        free(sources->at[i].sites);
    }
    free(sources->at);
    vec_free(&sources->name_hashes);
}
