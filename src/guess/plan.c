/* Chooses a donor for each fragment. Cut fragments borrow from each other too, so the choices form
 * chains, which must not loop and should end in a true root.
 *
 * First each takes its longest overlap that closes no loop. Then, in rounds, the candidates vote:
 * those whose chains restore the very same callers pool their scores. */
#include "guess/plan.h"

#include <math.h>

enum { RESCUE_ROUNDS = 8, VOTING_ROUNDS = 3 };

/* In the unit of scores, where one stack with the longest overlap is 1. These two are fitted, so
 * that a confidence is no higher than the share of such joins that turn out right. */
#define UNSEEN_CALLERS 0.015F
#define LEAST_DOUBT 0.002F

struct offer {
    uint32_t fragment;
    uint32_t candidate;
    uint32_t overlap;
};

static int best_offer_first(const void *first, const void *second)
{
    const struct offer *a = first;
    const struct offer *b = second;
    return a->overlap != b->overlap ? COMPARE(b->overlap, a->overlap)
                                    : COMPARE(a->candidate, b->candidate);
}

static uint32_t fragment_count(const struct plan *plan)
{
    return (uint32_t)plan->overlaps->fragments.count;
}

/* The last fragment of a chain, with the path to it halved. */
static uint32_t chain_end(uint32_t *shortcuts, uint32_t fragment)
{
    while (shortcuts[fragment]) {
        if (shortcuts[shortcuts[fragment]])
            shortcuts[fragment] = shortcuts[shortcuts[fragment]];
        fragment = shortcuts[fragment];
    }
    return fragment;
}

static bool join_longest_first(struct plan *plan)
{
    struct offer *offers = array_new(plan->candidates.count, sizeof *offers);
    uint32_t *shortcuts = array_new(fragment_count(plan), sizeof *shortcuts);
    bool has_memory = offers && shortcuts;
    size_t count = 0;
    for (uint32_t fragment = 1; has_memory && fragment < fragment_count(plan); fragment++) {
        const struct placement *placement = &plan->placements[fragment];
        for (uint32_t i = 0; i < placement->candidate_count; i++) {
            uint32_t index = placement->first_candidate + i;
            offers[count++] = (struct offer){fragment, index, plan->candidates.at[index].overlap};
        }
    }
    array_sort(offers, count, sizeof *offers, best_offer_first);
    for (size_t i = 0; i < count; i++) {
        const struct candidate *candidate = &plan->candidates.at[offers[i].candidate];
        uint32_t fragment = offers[i].fragment;
        if (!shortcuts[fragment] && chain_end(shortcuts, candidate->donor) != fragment) {
            plan->placements[fragment].choice = *candidate;
            shortcuts[fragment] = candidate->donor;
        }
    }
    free(offers);
    free(shortcuts);
    return has_memory;
}

static struct prefix prefix_through(const struct plan *plan, const struct candidate *candidate)
{
    struct prefix prefix = plan->placements[candidate->donor].prefix;
    prefix.hash += candidate->hash * prefix.shift;
    prefix.shift *= candidate->shift;
    prefix.depth += candidate->callers;
    return prefix;
}

static void settle_prefix(struct plan *plan, uint32_t fragment)
{
    struct placement *placement = &plan->placements[fragment];
    bool is_whole = plan->overlaps->fragments.at[fragment].state != STATE_TRUNCATED;
    placement->prefix = placement->choice.donor
                            ? prefix_through(plan, &placement->choice)
                            : (struct prefix){.shift = 1, .is_rooted = is_whole};
}

/* Orders the fragments with donors first, and works out their prefixes. */
static bool follow_chains(struct plan *plan)
{
    bool *is_done = array_new(fragment_count(plan), sizeof *is_done);
    if (!is_done)
        return false;
    plan->order.count = 0;
    for (uint32_t first = 1; first < fragment_count(plan); first++) {
        size_t start = plan->order.count;
        for (uint32_t fragment = first; fragment && !is_done[fragment];
             fragment = plan->placements[fragment].choice.donor) {
            is_done[fragment] = true;
            plan->order.at[plan->order.count++] = fragment;
        }
        ids_reverse(plan->order.at + start, plan->order.count - start);
        for (size_t i = start; i < plan->order.count; i++)
            settle_prefix(plan, plan->order.at[i]);
    }
    free(is_done);
    return true;
}

static bool borrows_from(const struct plan *plan, uint32_t fragment, uint32_t lender)
{
    while (fragment && fragment != lender)
        fragment = plan->placements[fragment].choice.donor;
    return fragment == lender;
}

/* A chain that ends in a cut fragment gets one more link from it, if any rooted donor will do.
 * Failing that, in the later rounds, the fragments along it look for one themselves. */
static bool rescue_unrooted(struct plan *plan)
{
    for (int round = 0; round < RESCUE_ROUNDS; round++) {
        bool relinks = round >= RESCUE_ROUNDS / 4;
        bool has_changed = false;
        for (uint32_t fragment = 1; fragment < fragment_count(plan); fragment++) {
            struct placement *placement = &plan->placements[fragment];
            struct candidate found;
            if (!placement->prefix.is_rooted && (!placement->choice.donor || relinks) &&
                find_rooted_candidate(plan, fragment, &found)) {
                placement->choice = found;
                has_changed = true;
            }
        }
        if (!has_changed && relinks)
            break;
        if (!follow_chains(plan))
            return false;
    }
    return true;
}

/* A fragment's candidates, with the prefix that each would give it. */
struct ballot {
    const struct candidate *candidates;
    struct prefix prefixes[MOST_CANDIDATES];
    float votes[MOST_CANDIDATES];
    uint32_t count;
};

static void open_ballot(struct ballot *ballot, const struct plan *plan, uint32_t fragment)
{
    ballot->count = plan->placements[fragment].candidate_count;
    ballot->candidates =
        ballot->count ? &plan->candidates.at[plan->placements[fragment].first_candidate] : NULL;
    for (uint32_t i = 0; i < ballot->count; i++) {
        const struct candidate *candidate = &ballot->candidates[i];
        ballot->prefixes[i] = prefix_through(plan, candidate);
        /* A donor that is itself in doubt has less of a say. */
        ballot->votes[i] =
            candidate->score * sqrtf(plan->placements[candidate->donor].confidence + 0.01F);
    }
}

static float votes_for(const struct ballot *ballot, uint32_t hash)
{
    float votes = 0;
    for (uint32_t i = 0; i < ballot->count; i++)
        votes += ballot->prefixes[i].hash == hash ? ballot->votes[i] : 0;
    return votes;
}

static void choose_by_vote(struct plan *plan, const struct ballot *ballot, uint32_t fragment)
{
    struct candidate *choice = &plan->placements[fragment].choice;
    uint32_t leader = 0;
    float most = 0;
    for (uint32_t i = 0; i < ballot->count; i++) {
        const struct candidate *candidate = &ballot->candidates[i];
        if (!ballot->prefixes[i].is_rooted || (most > 0 && ballot->prefixes[i].hash == leader))
            continue;
        float votes = votes_for(ballot, ballot->prefixes[i].hash);
        if (votes > most && (candidate->donor == choice->donor ||
                             !borrows_from(plan, candidate->donor, fragment))) {
            most = votes;
            leader = ballot->prefixes[i].hash;
            *choice = *candidate;
        }
    }
    settle_prefix(plan, fragment);
}

/* The share of the scores that agrees, after the donors' own doubts. Callers that no stack shows
 * have a score too, which grows with how many others those functions are known to have. */
static float confidence_in(const struct plan *plan, const struct ballot *ballot, uint32_t fragment)
{
    const struct placement *placement = &plan->placements[fragment];
    float caller_information = fmaxf(placement->choice.caller_information, 0);
    float total = (1 - expf(-caller_information)) * placement->chance_overlap +
                  UNSEEN_CALLERS * caller_information + LEAST_DOUBT;
    float support = 0;
    for (uint32_t i = 0; i < ballot->count; i++) {
        const struct candidate *candidate = &ballot->candidates[i];
        total += candidate->score;
        if (ballot->prefixes[i].hash == placement->prefix.hash)
            support += candidate->score * plan->placements[candidate->donor].confidence;
    }
    return support / total;
}

static void hold_votes(struct plan *plan, bool may_change)
{
    for (size_t i = 0; i < plan->order.count; i++) {
        uint32_t fragment = plan->order.at[i];
        struct ballot ballot;
        if (!plan->placements[fragment].choice.donor)
            continue;
        open_ballot(&ballot, plan, fragment);
        if (may_change)
            choose_by_vote(plan, &ballot, fragment);
        plan->placements[fragment].confidence = confidence_in(plan, &ballot, fragment);
    }
}

bool plan_init(struct plan *plan, const struct overlaps *overlaps, const rk_guess_options *options)
{
    *plan = (struct plan){.overlaps = overlaps, .options = options};
    plan->placements = array_new(fragment_count(plan), sizeof *plan->placements);
    bool has_memory = plan->placements && vec_reserve(&plan->order, fragment_count(plan));
    for (uint32_t fragment = 1; has_memory && fragment < fragment_count(plan); fragment++)
        if (overlaps->fragments.at[fragment].state != STATE_COMPLETE)
            has_memory = gather_candidates(plan, fragment);
    has_memory =
        has_memory && join_longest_first(plan) && follow_chains(plan) && rescue_unrooted(plan);
    for (uint32_t fragment = 1; has_memory && fragment < fragment_count(plan); fragment++)
        plan->placements[fragment].confidence = plan->placements[fragment].prefix.is_rooted;
    for (int round = 0; has_memory && round < VOTING_ROUNDS; round++) {
        hold_votes(plan, true);
        has_memory = follow_chains(plan);
    }
    if (has_memory)
        hold_votes(plan, false);
    return has_memory;
}

void plan_free(struct plan *plan)
{
    vec_free(&plan->candidates);
    free(plan->placements);
    vec_free(&plan->order);
    vec_free(&plan->own_frames);
    vec_free(&plan->donor_frames);
}
