#include "model/doubt.h"

#include "model/calls.h"

/* A function is large from a twentieth of the whole, and an overlap matters from a hundredth. */
enum { LARGE_PART = 20, OVERLAP_PART = 100 };

/* A set of large functions, with a bit for each. */
typedef uint64_t function_set;

enum { MOST_LARGE = 64 };

struct inquiry {
    const rk_profile *profile;
    struct calls calls;
    bool *is_sure; /* For each sample. */
    struct total_range large[MOST_LARGE];
    size_t large_count;
    function_set seen_without[MOST_LARGE]; /* What some stack of each large function lacks. */

    function_set *bits;    /* For each function: itself, if it is large, */
    function_set *callers; /* and all that are above it anywhere. */
    function_set *on_path; /* For each stack: all that it has, */
    uint32_t *roots;       /* and the recorded function that follows its guessed frames. */
};

/* Returns whether any sample is placed weakly, or not at all. */
static bool mark_sure_samples(const struct inquiry *inquiry)
{
    const rk_profile *profile = inquiry->profile;
    bool has_weak = false;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        join_id join = profile->samples.at[id].join;
        inquiry->is_sure[id] = !join || profile_join(profile, join).confidence >= WEAK_CONFIDENCE;
        has_weak |= !inquiry->is_sure[id];
    }
    return has_weak;
}

static bool is_larger(const struct inquiry *inquiry, struct total_range a, struct total_range b)
{
    if (a.total != b.total)
        return a.total > b.total;
    return span_compare(profile_string(inquiry->profile, a.name),
                        profile_string(inquiry->profile, b.name)) < 0;
}

static void keep_if_large(struct inquiry *inquiry, struct total_range range)
{
    for (size_t i = 0; i < inquiry->large_count; i++)
        if (inquiry->large[i].name == range.name)
            return;
    size_t at = inquiry->large_count;
    inquiry->large_count += at < MOST_LARGE;
    for (; at > 0 && is_larger(inquiry, range, inquiry->large[at - 1]); at--)
        if (at < MOST_LARGE)
            inquiry->large[at] = inquiry->large[at - 1];
    if (at < MOST_LARGE)
        inquiry->large[at] = range;
}

/* Of a chain of functions with one total, the first speaks for all. */
static void choose_large_functions(struct inquiry *inquiry, int64_t whole)
{
    const struct calls *calls = &inquiry->calls;
    const struct stacks *stacks = &inquiry->profile->stacks;
    for (stack_id id = 1; id < stacks->entries.count; id++) {
        uint32_t function = calls->at[id].function;
        int64_t total = calls->total[function];
        if (calls->below[id] && total >= whole / LARGE_PART &&
            total != calls->total[calls->at[stacks_parent(stacks, id)].function] &&
            !span_is(profile_string(inquiry->profile, function), TRUNCATED_NAME))
            keep_if_large(inquiry, (struct total_range){function, total, total, total});
    }
    for (size_t i = 0; i < inquiry->large_count; i++)
        inquiry->bits[inquiry->large[i].name] = (function_set)1 << i;
}

static void follow_paths(const struct inquiry *inquiry)
{
    const struct stacks *stacks = &inquiry->profile->stacks;
    for (stack_id id = 1; id < stacks->entries.count; id++) {
        stack_id parent = stacks_parent(stacks, id);
        uint32_t function = inquiry->calls.at[id].function;
        inquiry->callers[function] |= inquiry->on_path[parent];
        inquiry->on_path[id] = inquiry->on_path[parent] | inquiry->bits[function];
        if (!frame_is_guessed(stacks_leaf(stacks, id)))
            inquiry->roots[id] =
                frame_is_guessed(stacks_leaf(stacks, parent)) ? function : inquiry->roots[parent];
    }
}

static void widen_ranges(struct inquiry *inquiry)
{
    const rk_profile *profile = inquiry->profile;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        stack_id stack = profile->samples.at[id].stack;
        int64_t weight = profile_weights(profile, id).weight;
        function_set has = weight ? inquiry->on_path[stack] : 0;
        for (function_set rest = has; rest; rest &= rest - 1)
            inquiry->seen_without[__builtin_ctzll(rest)] |= ~has;
        function_set could = inquiry->is_sure[id] ? 0 : inquiry->callers[inquiry->roots[stack]];
        for (function_set rest = could & ~has; rest; rest &= rest - 1)
            inquiry->large[__builtin_ctzll(rest)].high += weight;
    }
    const struct calls *weak = &inquiry->calls;
    calls_sum(weak, profile->weight, 1, inquiry->is_sure);
    for (size_t i = 0; i < inquiry->large_count; i++) {
        struct total_range *range = &inquiry->large[i];
        range->low -= weak->total[range->name] - weak->recorded[range->name];
    }
}

/* A function that is on every stack of another is the larger, whatever was guessed. */
static int64_t overlap_of(const struct inquiry *inquiry, size_t larger, size_t smaller)
{
    bool are_rivals =
        inquiry->seen_without[larger] >> smaller & inquiry->seen_without[smaller] >> larger & 1;
    return are_rivals ? inquiry->large[smaller].high - inquiry->large[larger].low : 0;
}

static void choose_pairs(const struct inquiry *inquiry, struct doubts *doubts)
{
    for (function_set taken = 0; doubts->count < MOST_DOUBTS;) {
        int64_t widest = doubts->whole / OVERLAP_PART;
        function_set pair = 0;
        for (size_t a = 0; a < inquiry->large_count; a++) {
            for (size_t b = a + 1; b < inquiry->large_count; b++) {
                function_set both = (function_set)1 << a | (function_set)1 << b;
                if (!(both & taken) && overlap_of(inquiry, a, b) > widest) {
                    widest = overlap_of(inquiry, a, b);
                    pair = both;
                    doubts->at[doubts->count] =
                        (struct doubt){inquiry->large[a], inquiry->large[b]};
                }
            }
        }
        if (!pair)
            return;
        taken |= pair;
        doubts->count++;
    }
}

static bool inquire(struct inquiry *inquiry, struct doubts *doubts)
{
    const rk_profile *profile = inquiry->profile;
    size_t functions = intern_count(&profile->symbols.strings);
    inquiry->bits = array_new(functions, sizeof(function_set));
    inquiry->callers = array_new(functions, sizeof(function_set));
    inquiry->on_path = array_new(profile->stacks.entries.count, sizeof(function_set));
    inquiry->roots = array_new(profile->stacks.entries.count, sizeof(uint32_t));
    if (!inquiry->bits || !inquiry->callers || !inquiry->on_path || !inquiry->roots ||
        !calls_init(&inquiry->calls, profile, NULL))
        return false;
    calls_sum(&inquiry->calls, profile->weight, 1, NULL);
    doubts->whole = inquiry->calls.below[EMPTY_STACK];
    choose_large_functions(inquiry, doubts->whole);
    follow_paths(inquiry);
    widen_ranges(inquiry);
    choose_pairs(inquiry, doubts);
    return true;
}

bool find_doubts(struct doubts *doubts, const rk_profile *profile)
{
    *doubts = (struct doubts){0};
    if (!profile_has_guesses(profile))
        return true;
    struct inquiry inquiry = {profile, .is_sure = array_new(profile->samples.count, sizeof(bool))};
    bool has_memory =
        inquiry.is_sure && (!mark_sure_samples(&inquiry) || inquire(&inquiry, doubts));
    calls_free(&inquiry.calls);
    free(inquiry.is_sure);
    free(inquiry.bits);
    free(inquiry.callers);
    free(inquiry.on_path);
    free(inquiry.roots);
    return has_memory;
}

static void add_range(struct buffer *text, const rk_profile *profile, struct total_range range,
                      int64_t whole)
{
    buffer_printf(text, "%.*s (", SPAN_QUOTE(profile_string(profile, range.name)));
    buffer_add_percent(text, (double)range.low, (double)whole, 1);
    buffer_add_text(text, " to ");
    buffer_add_percent(text, (double)range.high, (double)whole, 1);
    buffer_add_char(text, ')');
}

void buffer_add_doubt(struct buffer *text, const rk_profile *profile, const struct doubts *doubts,
                      size_t index)
{
    buffer_add_text(text, "weak guesses could change which of ");
    add_range(text, profile, doubts->at[index].larger, doubts->whole);
    buffer_add_text(text, " and ");
    add_range(text, profile, doubts->at[index].smaller, doubts->whole);
    buffer_add_text(text, " is larger");
}
