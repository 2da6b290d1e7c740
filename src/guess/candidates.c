/* Finds and scores the places where a fragment's first frames recur.
 *
 * A place scores by the stacks that pass through it, and by how unlikely the overlap is to be a
 * coincidence: sharing a rare call says much, and sharing one that is always made says little. */
#include "guess/candidates.h"

/* These bound the work for one fragment in one trie, which keeps the whole linear. */
enum { MOST_PER_TRIE = 8, MOST_EXAMINED = 64, MOST_EXAMINED_FOR_ROOT = 4096 };

/* An overlap that says this many nats less than the best one is too unlikely to sway a vote. */
#define NEGLIGIBLE_INFORMATION 14.0F

/* How much a place counts in each trie, and in the samples that are nearest in time. A place that
 * is found in several ways counts in each. */
static const float SCOPE_FACTORS[SCOPE_COUNT] = {
    [SCOPE_NAMES] = 1, [SCOPE_REFERENCE] = 8, [SCOPE_THREAD] = 8, [SCOPE_CALL_SITES] = 8};
#define NEIGHBOUR_FACTOR 24.0F

/* How much better than staying a place must be, for a fragment that may well be complete. */
#define ODDS_TO_MOVE 100.0F

/* A function is a true root if it starts this many stacks for each one that it occurs inside. */
#define ROOT_DOMINANCE 3.0F

/* A stack this short failed to unwind if its root occurs inside so many for each that it starts. */
enum { DEEPEST_STRAY = 4 };
#define STRAY_RARITY 10.0F

/* Visits the occurrences of a fragment's first frames, from the longest overlap down. */
struct walk {
    const struct overlaps *overlaps;
    uint32_t least_overlap;
    enum join_evidence evidence;
    bool is_timed;
    trie_node start;   /* The frames that overlap. */
    trie_node further; /* The same with one frame more, or 0 if there is none. */
    uint32_t next;
    int budget;
};

/* Where there are times, a near sample is often a better donor than one with a longer overlap. */
static float sharpness_for(const struct fragment *fragment)
{
    return fragment->has_time ? 0.75F : 1.3F;
}

static struct walk begin_walk(const struct search *search, int scope, fragment_id id, int budget)
{
    const struct overlaps *overlaps = &search->tries[scope];
    bool is_narrowed = scope != SCOPE_NAMES || search->labels[id];
    enum join_evidence evidence = is_narrowed ? EVIDENCE_CONTEXT : EVIDENCE_NAMES;
    return (struct walk){
        .overlaps = overlaps,
        .least_overlap = least_overlap(search, id),
        .evidence = scope == SCOPE_REFERENCE ? EVIDENCE_REFERENCE : evidence,
        .is_timed = search->fragments->list.at[id].has_time,
        .start = overlaps->ends[id],
        .next = overlaps->occurrences.starts[overlaps->ends[id]],
        .budget = budget,
    };
}

/* The weight of an occurrence that no longer overlap has already counted. */
static float weight_ending_at(const struct walk *walk, trie_node occurrence)
{
    const struct overlaps *overlaps = walk->overlaps;
    trie_node child = walk->further ? stacks_find(&overlaps->trie, occurrence,
                                                  stacks_leaf(&overlaps->trie, walk->further))
                                    : 0;
    return overlaps->nodes[occurrence].weight - (child ? overlaps->nodes[child].weight : 0);
}

/* The candidate's score is only its weight so far. */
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
            .hash = there->hash - here->hash * overlaps->powers[callers],
            .overlap = capped_overlap(here->depth),
            .evidence = (uint8_t)walk->evidence,
            .is_timed = walk->is_timed,
            .score = weight_ending_at(walk, occurrence),
            .caller_information = there->caller_information - here->caller_information,
        };
        /* Anything less is only what rounding has left of the subtraction. */
        if (candidate->score > there->weight * 1e-4F)
            return true;
    }
    return false;
}

static void add_from_trie(const struct search *search, int scope, fragment_id id,
                          struct found *found, float factor)
{
    struct walk walk = begin_walk(search, scope, id, MOST_EXAMINED);
    struct candidate candidate;
    float best = 0;
    for (int count = 0; count < MOST_PER_TRIE && next_candidate(&walk, &candidate); count++) {
        float information = walk.overlaps->nodes[walk.start].information;
        best = MAX(best, information);
        if (best - information > NEGLIGIBLE_INFORMATION)
            break;
        candidate.score *= factor;
        found_add(found, candidate, information);
    }
}

static void keep_best(struct found *found)
{
    for (uint32_t i = 1; i < found->count; i++) {
        struct candidate candidate = found->at[i];
        uint32_t at = i;
        for (; at > 0 && found->at[at - 1].score < candidate.score; at--)
            found->at[at] = found->at[at - 1];
        found->at[at] = candidate;
    }
    found->count = MOST_CANDIDATES;
}

float found_rank(struct found *found, float sharpness)
{
    float best = 0;
    for (uint32_t i = 0; i < found->count; i++)
        best = MAX(best, found->information[i]);
    for (uint32_t i = 0; i < found->count; i++)
        found->at[i].score *= likelihood((best - found->information[i]) * sharpness);
    if (found->count > MOST_CANDIDATES)
        keep_best(found);
    return best;
}

/* Scores the fragment's being complete as a candidate is scored: by the complete stacks that start
 * with the same frames. */
static float score_of_staying(const struct overlaps *overlaps, fragment_id id, float best)
{
    float score = 0;
    float counted = 0;
    for (trie_node at = overlaps->ends[id]; overlaps->nodes[at].depth;
         at = stacks_parent(&overlaps->trie, at)) {
        const struct node_facts *node = &overlaps->nodes[at];
        if (overlaps->fragments->list.at[node->donor].state == STATE_COMPLETE)
            score += (node->weight - counted) * likelihood(best - node->information);
        counted = node->weight;
    }
    return score;
}

static trie_node root_of(const struct overlaps *overlaps, fragment_id id)
{
    trie_node root = overlaps->ends[id];
    while (overlaps->nodes[root].depth > 1)
        root = stacks_parent(&overlaps->trie, root);
    return root;
}

bool has_stray_root(const struct search *search, fragment_id id)
{
    const struct fragment *fragment = &search->fragments->list.at[id];
    const struct overlaps *overlaps =
        &search->tries[fragment->source == OWN_SOURCE ? SCOPE_NAMES : SCOPE_REFERENCE];
    if (fragment->state != STATE_COMPLETE ||
        overlaps->nodes[overlaps->ends[id]].depth > DEEPEST_STRAY)
        return false;
    trie_node root = root_of(overlaps, id);
    return search->weight_inside[overlaps_name(overlaps, root)] >
           STRAY_RARITY * overlaps->nodes[root].weight;
}

static bool should_stay(const struct search *search, fragment_id id, const struct found *found,
                        float best)
{
    const struct overlaps *overlaps = &search->tries[SCOPE_NAMES];
    const struct fragment *fragment = &search->fragments->list.at[id];
    if (fragment->state == STATE_TRUNCATED || fragment->is_marked)
        return false;
    float score = 0;
    for (uint32_t i = 0; i < found->count; i++)
        score += found->at[i].score;
    if (fragment->state == STATE_DOUBTED &&
        score < ODDS_TO_MOVE * score_of_staying(overlaps, id, best))
        return true;
    trie_node root = root_of(overlaps, id);
    /* An event loop's callback is both a true root and, now and then, a callee. */
    return ROOT_DOMINANCE * search->weight_inside[overlaps_name(overlaps, root)] <
           overlaps->nodes[root].weight;
}

bool find_candidates(const struct search *search, fragment_id id, struct scratch *scratch,
                     struct found *found)
{
    const struct fragment *fragment = &search->fragments->list.at[id];
    bool is_own = fragment->source == OWN_SOURCE;
    /* The factors are scaled to add up to 1, so that a score stays a number of stacks. */
    float sum = fragment->has_time ? NEIGHBOUR_FACTOR : 0;
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        sum +=
            search->tries[scope].nodes && search->tries[scope].ends[id] ? SCOPE_FACTORS[scope] : 0;
    for (int scope = 0; scope < SCOPE_COUNT; scope++)
        if (search->tries[scope].nodes && search->tries[scope].ends[id])
            add_from_trie(search, scope, id, found, SCOPE_FACTORS[scope] / sum);
    if (fragment->has_time && !add_neighbours(search, id, scratch, found, NEIGHBOUR_FACTOR / sum))
        return false;
    favour_same_phase(search, id, found);
    float best = found_rank(found, sharpness_for(fragment));
    found->chance_overlap = likelihood(best);
    found->stays = is_own && should_stay(search, id, found, best);
    return true;
}

bool find_rooted_candidate(const struct search *search, fragment_id id, const bool *is_rooted,
                           struct candidate *candidate)
{
    struct found found;
    found.count = 0;
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        if (!search->tries[scope].nodes || !search->tries[scope].ends[id])
            continue;
        struct walk walk = begin_walk(search, scope, id, MOST_EXAMINED_FOR_ROOT);
        for (int count = 0; count < MOST_PER_TRIE && next_candidate(&walk, candidate);) {
            if (!is_rooted[candidate->donor])
                continue;
            candidate->score *= SCOPE_FACTORS[scope];
            found_add(&found, *candidate, walk.overlaps->nodes[walk.start].information);
            count++;
        }
    }
    favour_same_phase(search, id, &found);
    found_rank(&found, sharpness_for(&search->fragments->list.at[id]));
    for (uint32_t i = 0; i < found.count; i++)
        if (!i || found.at[i].score > candidate->score)
            *candidate = found.at[i];
    return found.count;
}

void scratch_free(struct scratch *scratch)
{
    vec_free(&scratch->own);
    vec_free(&scratch->other);
    vec_free(&scratch->matches);
    vec_free(&scratch->own_addresses);
    vec_free(&scratch->other_addresses);
}
