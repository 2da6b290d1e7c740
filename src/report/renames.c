#include "report/renames.h"

#include "report/tally.h"
#include "util/short_name.h"

/* Only functions of this share are paired, and only this many, since every pair is tried. */
#define LEAST_SHARE 0.005
enum { MOST_CANDIDATES = 1000 };

/* A function with fewer samples than this is often missing from one side by chance. */
enum { FEWEST_SAMPLES = 5 };

/* The most by which the weights of a pair differ, as a part of the larger total. */
#define MOST_DIFFERENCE 0.34

/* A function that only one side has. */
struct candidate {
    uint32_t function;
    uint32_t caller; /* Of its heaviest call. */
    uint32_t short_name;
    double own; /* As shares of its side. */
    double total;
    bool is_paired;
};

struct pairing {
    rk_report *report;
    const struct calls *calls;
    VEC(struct candidate) candidates[SIDE_COUNT]; /* Callers come before their callees. */
    struct intern short_names;
    uint32_t *function_of_name;
};

static uint32_t short_name_of(struct pairing *pairing, uint32_t function)
{
    struct buffer text = {0};
    buffer_add_short_name(&text, profile_string(pairing->calls->profile, function),
                          NAME_NO_NAMESPACES);
    struct span name = buffer_span(&text);
    while (name_drop_qualifier(&name))
        continue;
    uint32_t id = intern_add(&pairing->short_names, span_take(&name, ' '));
    pairing->short_names.failed |= text.failed;
    buffer_free(&text);
    return id;
}

static bool add_candidates(struct pairing *pairing, enum side side, const bool *is_wanted,
                           stack_id *heaviest)
{
    const struct calls *calls = pairing->calls;
    const struct stacks *stacks = &calls->profile->stacks;
    sum_side(calls, side, NULL);
    for (stack_id id = 1; id < stacks->entries.count; id++) {
        uint32_t function = calls->at[id].function;
        if (is_wanted[function] &&
            (!heaviest[function] || calls->below[id] > calls->below[heaviest[function]]))
            heaviest[function] = id;
    }
    double whole = (double)calls->below[EMPTY_STACK];
    for (stack_id id = 1; id < stacks->entries.count; id++) {
        uint32_t function = calls->at[id].function;
        if (heaviest[function] != id || pairing->candidates[side].count == MOST_CANDIDATES)
            continue;
        struct candidate candidate = {function,
                                      calls->at[stacks_parent(stacks, id)].function,
                                      short_name_of(pairing, function),
                                      (double)calls->own[function] / whole,
                                      (double)calls->total[function] / whole,
                                      false};
        if (!vec_push(&pairing->candidates[side], candidate))
            return false;
    }
    return true;
}

static bool find_candidates(struct pairing *pairing, enum side side)
{
    const rk_report *report = pairing->report;
    bool *is_wanted = array_new(pairing->calls->function_count, sizeof *is_wanted);
    stack_id *heaviest = array_new(pairing->calls->function_count, sizeof *heaviest);
    bool has_memory = is_wanted && heaviest;
    bool wants_any = false;
    for (size_t i = 0; has_memory && i < report->rows.count; i++) {
        const struct row *row = &report->rows.at[i];
        double share = part_of((double)row->sides[side].total, (double)report->sides[side].total);
        double samples = (double)report->sides[side].samples;
        is_wanted[row->function] = !row->sides[!side].total && share >= LEAST_SHARE &&
                                   (samples <= 0 || share * samples >= FEWEST_SAMPLES);
        wants_any |= is_wanted[row->function];
    }
    if (wants_any)
        has_memory = add_candidates(pairing, side, is_wanted, heaviest);
    free(is_wanted);
    free(heaviest);
    return has_memory;
}

/* 0 for a perfect pair, and above MOST_DIFFERENCE for none. */
static double difference(const struct pairing *pairing, const struct candidate *gone,
                         const struct candidate *fresh)
{
    bool takes_its_place = pairing->function_of_name[gone->caller] == fresh->caller ||
                           gone->short_name == fresh->short_name;
    if (gone->is_paired || !takes_its_place)
        return 1;
    return fmax(fabs(gone->total - fresh->total), fabs(gone->own - fresh->own)) /
           fmax(gone->total, fresh->total);
}

/* Returns how many pairs there are. */
static size_t pair_candidates(struct pairing *pairing)
{
    size_t pairs = 0;
    for (size_t i = 0; i < pairing->candidates[SIDE_AFTER].count; i++) {
        const struct candidate *fresh = &pairing->candidates[SIDE_AFTER].at[i];
        struct candidate *best = NULL;
        double least = MOST_DIFFERENCE;
        for (size_t j = 0; j < pairing->candidates[SIDE_BEFORE].count; j++) {
            struct candidate *gone = &pairing->candidates[SIDE_BEFORE].at[j];
            if (difference(pairing, gone, fresh) < least) {
                least = difference(pairing, gone, fresh);
                best = gone;
            }
        }
        if (best) {
            best->is_paired = true;
            pairing->function_of_name[best->function] = fresh->function;
            pairs++;
        }
    }
    return pairs;
}

static bool set_former_names(const struct pairing *pairing)
{
    rk_report *report = pairing->report;
    const rk_profile *profile = pairing->calls->profile;
    string_id *formers = array_new(pairing->calls->function_count, sizeof *formers);
    if (!formers)
        return false;
    for (size_t i = 0; i < profile->comparison.former_names.count; i++)
        formers[profile->comparison.former_names.at[i].now] =
            profile->comparison.former_names.at[i].before;
    for (string_id name = 0; name < pairing->calls->function_count; name++)
        if (pairing->function_of_name[name] != name)
            formers[pairing->function_of_name[name]] = name;
    for (size_t i = 0; i < report->rows.count; i++) {
        struct row *row = &report->rows.at[i];
        row->former_name = report_text(report, profile_string(profile, formers[row->function]));
    }
    free(formers);
    return true;
}

bool join_renamed_functions(rk_report *report, struct calls *calls)
{
    const rk_profile *profile = calls->profile;
    struct pairing pairing = {
        report, calls, .function_of_name = array_new(calls->function_count, sizeof(uint32_t))};
    bool has_memory = pairing.function_of_name && find_candidates(&pairing, SIDE_BEFORE) &&
                      find_candidates(&pairing, SIDE_AFTER) && !pairing.short_names.failed;
    for (uint32_t name = 0; has_memory && name < calls->function_count; name++)
        pairing.function_of_name[name] = name;
    if (has_memory && pair_candidates(&pairing)) {
        calls_free(calls);
        has_memory =
            calls_init(calls, profile, pairing.function_of_name) && tally_functions(report, calls);
    }
    has_memory = has_memory && set_former_names(&pairing);
    vec_free(&pairing.candidates[SIDE_BEFORE]);
    vec_free(&pairing.candidates[SIDE_AFTER]);
    intern_free(&pairing.short_names);
    free(pairing.function_of_name);
    return has_memory;
}
