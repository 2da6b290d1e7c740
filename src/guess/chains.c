#include "guess/chains.h"

#include <float.h>

/* The first rounds of a rescue only lengthen chains. Later ones may also replace a link. */
enum { RESCUE_ROUNDS = 8, LENGTHENING_ROUNDS = 2 };

enum { FRAMES_PER_NAT = 3, MOST_RANK_LOST = 200 };

/* One candidate of one fragment. */
struct offer {
    fragment_id fragment;
    uint32_t candidate;
    uint32_t rank;
};

typedef VEC(struct offer) offer_list;

static fragment_id fragment_count(const struct plan *plan)
{
    return (fragment_id)plan->fragments->list.count;
}

/* Finds the last fragment of a chain, and halves the path to it for the next time. */
static fragment_id chain_end(fragment_id *shortcuts, fragment_id id)
{
    while (shortcuts[id]) {
        if (shortcuts[shortcuts[id]])
            shortcuts[id] = shortcuts[shortcuts[id]];
        id = shortcuts[id];
    }
    return id;
}

/* An offer ranks by its overlap. Where there are times, it also loses rank for having little of the
 * fragment's scores, since a long overlap may come from another phase. */
static uint32_t rank_offer(const struct candidate *candidate, float total_score)
{
    float loss =
        candidate->is_timed ? logf(total_score / (candidate->score + FLT_MIN)) * FRAMES_PER_NAT : 0;
    return candidate->overlap + MOST_RANK_LOST - (uint32_t)fminf(fmaxf(loss, 0), MOST_RANK_LOST);
}

static bool list_offers(const struct plan *plan, offer_list *offers, struct groups *by_rank)
{
    uint32_t highest = 0;
    for (fragment_id id = 1; id < fragment_count(plan); id++) {
        const struct placement *placement = &plan->placements[id];
        uint32_t count = placement->choice.donor ? 0 : placement->candidate_count;
        float total = 0;
        for (uint32_t i = 0; i < count; i++)
            total += placement->candidates[i].score;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t rank = rank_offer(&placement->candidates[i], total);
            highest = MAX(highest, rank);
            if (!vec_push(offers, (struct offer){id, i, rank}))
                return false;
        }
    }
    /* Groups come in ascending order, so the ranks are turned round. */
    for (size_t i = 0; i < offers->count; i++)
        offers->at[i].rank = highest - offers->at[i].rank;
    return groups_init(by_rank, KEYS_OF(offers, struct offer, rank, highest + 1));
}

bool join_longest_first(struct plan *plan)
{
    offer_list offers = {0};
    struct groups by_rank = {0};
    fragment_id *shortcuts = array_new(fragment_count(plan), sizeof *shortcuts);
    bool has_memory = shortcuts && list_offers(plan, &offers, &by_rank);
    for (fragment_id id = 1; has_memory && id < fragment_count(plan); id++)
        shortcuts[id] = plan->placements[id].choice.donor;
    for (size_t i = 0; has_memory && i < offers.count; i++) {
        struct offer offer = offers.at[by_rank.ids[i]];
        if (shortcuts[offer.fragment])
            continue;
        struct placement *placement = &plan->placements[offer.fragment];
        const struct candidate *candidate = &placement->candidates[offer.candidate];
        if (chain_end(shortcuts, candidate->donor) != offer.fragment) {
            placement->choice = *candidate;
            shortcuts[offer.fragment] = candidate->donor;
        }
    }
    vec_free(&offers);
    groups_free(&by_rank);
    free(shortcuts);
    return has_memory;
}

void settle_prefix(struct plan *plan, fragment_id id)
{
    const struct placement *placement = &plan->placements[id];
    const struct candidate *choice = &placement->choice;
    float confidence = plan->prefixes[id].confidence;
    if (choice->donor) {
        plan->prefixes[id] = extend_prefix(plan, plan->prefixes[choice->donor], choice);
        plan->is_rooted[id] = plan->is_rooted[choice->donor];
    } else {
        plan->prefixes[id] = (struct prefix){.shift = 1};
        plan->is_rooted[id] =
            placement->stays ||
            (plan->fragments->list.at[id].state < STATE_SUSPECT && !placement->has_stray_root);
    }
    plan->prefixes[id].confidence = confidence;
}

bool follow_chains(struct plan *plan)
{
    bool *is_done = array_new(fragment_count(plan), sizeof *is_done);
    if (!is_done)
        return false;
    plan->order.count = 0;
    for (fragment_id first = 1; first < fragment_count(plan); first++) {
        fragment_id soon = MIN(first + FRAGMENTS_AHEAD, fragment_count(plan) - 1);
        __builtin_prefetch(&plan->placements[plan->placements[soon].choice.donor].choice);
        __builtin_prefetch(&plan->prefixes[plan->placements[soon].choice.donor]);
        size_t start = plan->order.count;
        for (fragment_id id = first; id && !is_done[id]; id = plan->placements[id].choice.donor) {
            is_done[id] = true;
            plan->order.at[plan->order.count++] = id;
        }
        ids_reverse(plan->order.at + start, plan->order.count - start);
        for (size_t i = start; i < plan->order.count; i++)
            settle_prefix(plan, plan->order.at[i]);
    }
    free(is_done);
    return true;
}

/* A stack that repeats does so within a few links. Following every chain to its end would take time
 * in proportion to the square of its length. */
enum { FURTHEST_COPY = 200 };

/* Addresses do tell one round of a recursion from the next, so for them no stack has copies. */
static fragment_id find_copy(const struct plan *plan, const struct candidate *candidate,
                             fragment_id id, size_t most_links)
{
    bool has_copies = candidate->evidence != EVIDENCE_ADDRESSES;
    fragment_id at = candidate->donor;
    while (at && at != id && !(has_copies && plan->name_hashes[at] == plan->name_hashes[id]))
        at = most_links-- ? plan->placements[at].choice.donor : 0;
    return at;
}

/* A copy with a true root is another stack, which only happens to have the same names. */
static bool is_whole(const struct plan *plan, fragment_id id)
{
    return plan->is_rooted[id] && !plan->placements[id].choice.donor;
}

bool leads_back(const struct plan *plan, const struct candidate *candidate, fragment_id id)
{
    fragment_id copy = find_copy(plan, candidate, id, SIZE_MAX);
    return copy && !is_whole(plan, copy);
}

bool skip_repeated_stacks(struct plan *plan)
{
    bool has_changed = false;
    for (size_t i = 0; i < plan->order.count; i++) {
        fragment_id id = plan->order.at[i];
        struct candidate *choice = &plan->placements[id].choice;
        fragment_id copy = find_copy(plan, choice, id, FURTHEST_COPY);
        if (copy && !is_whole(plan, copy)) {
            *choice = plan->placements[copy].choice;
            has_changed = true;
        }
    }
    return !has_changed || follow_chains(plan);
}

/* A link by addresses is too sure to give up for one by names. */
static bool may_be_rescued(const struct plan *plan, fragment_id id, bool replaces)
{
    const struct candidate *choice = &plan->placements[id].choice;
    return !plan->is_rooted[id] &&
           (!choice->donor || (replaces && choice->evidence != EVIDENCE_ADDRESSES));
}

bool rescue_unrooted(struct plan *plan, const struct search *search)
{
    for (int round = 0; round < RESCUE_ROUNDS; round++) {
        bool replaces = round >= LENGTHENING_ROUNDS;
        bool has_changed = false;
        for (fragment_id id = 1; id < fragment_count(plan); id++) {
            struct candidate found;
            if (may_be_rescued(plan, id, replaces) &&
                find_rooted_candidate(search, id, plan->is_rooted, &found)) {
                plan->placements[id].choice = found;
                has_changed = true;
            }
        }
        if (!has_changed && replaces)
            break;
        if (has_changed && !follow_chains(plan))
            return false;
    }
    return true;
}
