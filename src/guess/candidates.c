/* Finds and scores the places where a fragment's first frames recur.
 *
 * A place scores by its weight, and by how unlikely the overlap is to be chance: sharing a rare
 * call says much, and sharing one that is always made says little. */
#include "guess/plan.h"

#include <math.h>

/* Bounds on the work for one fragment, which keep the whole linear. */
enum { MOST_EXAMINED = 64, MOST_EXAMINED_FOR_ROOT = 4096 };

/* A place that has lost this much information on the best is too unlikely to sway a vote. */
#define NEGLIGIBLE_INFORMATION 14.0F

/* How much likelier a place is if the calls in the overlap come from the same addresses. */
#define SAME_SITES_FACTOR 8.0F

/* How much better than staying a place must be, for a fragment that may well be whole. */
#define ODDS_TO_MOVE 100.0F

/* A function is a true root if it starts this many stacks for each that it stands inside. */
#define ROOT_DOMINANCE 3.0F

/* Walks a fragment's occurrences from the longest overlap down. */
struct walk {
    const struct overlaps *overlaps;
    uint32_t least_overlap;
    trie_node start;   /* The fragment's first frames. */
    trie_node further; /* The same with one frame more, or 0. */
    uint32_t next;
    int budget;
};

static struct walk begin_walk(const struct plan *plan, uint32_t fragment, int budget)
{
    const struct fragment *facts = &plan->overlaps->fragments.at[fragment];
    /* A stack that is surely cut is better placed on a short overlap than not at all. */
    int least = facts->state == STATE_TRUNCATED ? 1 : SIGNIFICANT_OVERLAP;
    return (struct walk){
        .overlaps = plan->overlaps,
        .least_overlap = (uint32_t)(plan->options->overlap > 0 ? plan->options->overlap : least),
        .start = facts->end,
        .next = plan->overlaps->occurrences.starts[facts->end],
        .budget = budget,
    };
}

/* The weight of an occurrence that no longer overlap has accounted for. */
static float weight_ending_at(const struct walk *walk, trie_node occurrence)
{
    const struct overlaps *overlaps = walk->overlaps;
    trie_node child = walk->further ? stacks_find(&overlaps->trie, occurrence,
                                                  stacks_leaf(&overlaps->trie, walk->further))
                                    : 0;
    return overlaps->nodes[occurrence].weight - (child ? overlaps->nodes[child].weight : 0);
}

/* The candidate's score is only its weight. */
static bool next_candidate(struct walk *walk, struct candidate *candidate)
{
    const struct overlaps *overlaps = walk->overlaps;
    while (overlaps->nodes[walk->start].depth >= walk->least_overlap && walk->budget > 0) {
        if (walk->next == overlaps->occurrences.starts[walk->start + 1]) {
            walk->further = walk->start;
            walk->start = stacks_parent(&overlaps->trie, walk->start);
            walk->next = overlaps->occurrences.starts[walk->start];
            continue;
        }
        walk->budget--;
        if (walk->next + 1 < overlaps->occurrences.starts[walk->start + 1])
            __builtin_prefetch(&overlaps->nodes[overlaps->occurrences.ids[walk->next + 1]]);
        trie_node occurrence = overlaps->occurrences.ids[walk->next++];
        const struct node_facts *there = &overlaps->nodes[occurrence];
        const struct node_facts *here = &overlaps->nodes[walk->start];
        uint32_t callers = there->depth - here->depth;
        *candidate = (struct candidate){
            .donor = there->donor,
            .callers = callers,
            .overlap = here->depth,
            .hash = there->hash - here->hash * overlaps->powers.at[callers],
            .shift = overlaps->powers.at[callers],
            .score = weight_ending_at(walk, occurrence),
            .caller_information = there->information_upwards - here->information_upwards,
        };
        if (candidate->score > there->weight * 1e-4F)
            return true;
    }
    return false;
}

static bool load_frames(const struct plan *plan, uint32_t fragment, id_vec *frames)
{
    const rk_profile *profile = plan->overlaps->truncation->summary->profile;
    sample_id sample = plan->overlaps->fragments.at[fragment].sample;
    return stacks_frames(&profile->stacks, profile->samples.at[sample].stack, frames);
}

/* The overlap's last frame is left out, since from there the two may call different functions. */
static bool has_same_sites(const struct plan *plan, uint32_t fragment,
                           const struct candidate *candidate)
{
    const struct fragment *fragments = plan->overlaps->fragments.at;
    const frame_id *own = plan->own_frames.at + fragments[fragment].start;
    const frame_id *donors = plan->donor_frames.at + fragments[candidate->donor].start;
    return memcmp(own, donors + candidate->callers, (candidate->overlap - 1) * sizeof *own) == 0;
}

static bool favour_same_sites(struct plan *plan, uint32_t fragment, size_t first)
{
    if (!plan->overlaps->truncation->summary->has_call_sites || plan->candidates.count < first + 2)
        return true;
    if (!load_frames(plan, fragment, &plan->own_frames))
        return false;
    for (size_t i = first; i < plan->candidates.count; i++) {
        struct candidate *candidate = &plan->candidates.at[i];
        if (!load_frames(plan, candidate->donor, &plan->donor_frames))
            return false;
        if (!has_same_sites(plan, fragment, candidate))
            candidate->score /= SAME_SITES_FACTOR;
    }
    return true;
}

/* Bounded, so that neither a product nor a sum of these leaves a float's range. */
static float likelihood(float information_lost)
{
    return expf(-fmaxf(fminf(information_lost, 40), -40));
}

/* The score of the fragment being whole: as a candidate's, from the stacks that start as it does.
 */
static float score_of_staying(const struct plan *plan, uint32_t fragment, float best_information)
{
    const struct overlaps *overlaps = plan->overlaps;
    float score = 0;
    float counted = 0;
    for (trie_node id = overlaps->fragments.at[fragment].end; overlaps->nodes[id].depth;
         id = stacks_parent(&overlaps->trie, id)) {
        const struct node_facts *node = &overlaps->nodes[id];
        if (node->whole > counted)
            score += (node->whole - counted) * likelihood(best_information - node->information);
        counted = node->whole;
    }
    return score;
}

static bool should_stay(const struct plan *plan, uint32_t fragment, float score,
                        float best_information)
{
    const struct overlaps *overlaps = plan->overlaps;
    const struct fragment *facts = &overlaps->fragments.at[fragment];
    if (facts->state == STATE_TRUNCATED)
        return false;
    if (facts->state == STATE_DOUBTED &&
        score < ODDS_TO_MOVE * score_of_staying(plan, fragment, best_information))
        return true;
    trie_node root = facts->end;
    while (overlaps->nodes[root].depth > 1)
        root = stacks_parent(&overlaps->trie, root);
    /* An event loop's callback is both a root and, now and then, a callee. */
    return ROOT_DOMINANCE * overlaps->weight_inside[stacks_leaf(&overlaps->trie, root)] <
           overlaps->nodes[root].weight;
}

bool gather_candidates(struct plan *plan, uint32_t fragment)
{
    struct walk walk = begin_walk(plan, fragment, MOST_EXAMINED);
    struct candidate candidate;
    size_t first = plan->candidates.count;
    float best_information = 0;
    float total = 0;
    while (plan->candidates.count - first < MOST_CANDIDATES && next_candidate(&walk, &candidate)) {
        float information = plan->overlaps->nodes[walk.start].information;
        best_information = fmaxf(best_information, information);
        if (best_information - information > NEGLIGIBLE_INFORMATION)
            break;
        candidate.score *= likelihood(best_information - information);
        total += candidate.score;
        if (!vec_push(&plan->candidates, candidate))
            return false;
    }
    if (should_stay(plan, fragment, total, best_information))
        plan->candidates.count = first;
    struct placement *placement = &plan->placements[fragment];
    placement->first_candidate = (uint32_t)first;
    placement->candidate_count = (uint32_t)(plan->candidates.count - first);
    placement->chance_overlap = likelihood(best_information);
    return favour_same_sites(plan, fragment, first);
}

bool find_rooted_candidate(const struct plan *plan, uint32_t fragment, struct candidate *found)
{
    struct walk walk = begin_walk(plan, fragment, MOST_EXAMINED_FOR_ROOT);
    while (next_candidate(&walk, found))
        if (plan->placements[found->donor].prefix.is_rooted)
            return true;
    return false;
}
