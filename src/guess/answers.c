/* Holds a last vote, in which each donor passes on all of its own answers. So a tie near the root
 * is shared by every stack below it. */
#include "guess/answers.h"

#include "guess/chains.h"
#include "guess/votes.h"

/* An answer ties with the best one if it has at least this share of that one's votes. */
#define TIE_SHARE 0.5F

struct tally {
    struct answer at[MOST_CANDIDATES * MOST_ANSWERS]; /* Each one's `share` is its votes. */
    float loudest[MOST_CANDIDATES * MOST_ANSWERS];    /* The largest single vote for each. */
    uint32_t count;
};

static struct answer answer_through(const struct answers *answers, const struct plan *plan,
                                    const struct candidate *candidate, uint32_t parent)
{
    const struct answer *above = &answers->list.at[parent];
    return (struct answer){
        .prefix = extend_prefix(plan, above->prefix, candidate),
        .parent = parent,
        .donor = candidate->donor,
        .callers = candidate->callers,
        .share = 1,
        .overlap = candidate->overlap,
        .evidence = above->parent ? MIN(above->evidence, candidate->evidence) : candidate->evidence,
        .is_rooted = above->is_rooted,
    };
}

static void add_choices(struct answers *answers, const struct plan *plan)
{
    for (size_t i = 0; i < plan->order.count; i++) {
        fragment_id id = plan->order.at[i];
        const struct candidate *choice = &plan->placements[id].choice;
        struct answer *answer = &answers->list.at[id];
        *answer = choice->donor ? answer_through(answers, plan, choice, choice->donor)
                                : (struct answer){.share = 1, .is_rooted = plan->is_rooted[id]};
        answer->prefix = plan->prefixes[id];
        answers->of_fragment[id] = (struct answer_range){id, 1};
    }
}

/* The confidence of each of the tally's answers is, for now, the scores that support it. */
static void cast_vote(struct tally *tally, struct answer answer, float votes, float support)
{
    uint32_t at = 0;
    while (at < tally->count && tally->at[at].prefix.hash != answer.prefix.hash)
        at++;
    bool is_new = at == tally->count;
    answer.share = votes + (is_new ? 0 : tally->at[at].share);
    answer.prefix.confidence = support + (is_new ? 0 : tally->at[at].prefix.confidence);
    tally->count += is_new;
    if (is_new || votes > tally->loudest[at]) {
        tally->at[at] = answer;
        tally->loudest[at] = votes;
    }
    tally->at[at].share = answer.share;
    tally->at[at].prefix.confidence = answer.prefix.confidence;
}

static void count_votes(struct tally *tally, const struct answers *answers, const struct plan *plan,
                        fragment_id id)
{
    const struct placement *placement = &plan->placements[id];
    tally->count = 0;
    for (uint32_t i = 0; i < placement->candidate_count; i++) {
        const struct candidate *candidate = &placement->candidates[i];
        /* A donor that borrows from this fragment would only add a round of recursion. */
        bool is_deeper = plan->prefixes[candidate->donor].depth > plan->prefixes[id].depth;
        if (!plan->is_rooted[candidate->donor] || candidate->donor == id ||
            (is_deeper && borrows_from(plan, candidate->donor, id)))
            continue;
        struct answer_range range = answers->of_fragment[candidate->donor];
        float confidence = 0;
        for (uint32_t parent = range.first; parent < range.first + range.count; parent++)
            confidence += answers->list.at[parent].prefix.confidence;
        for (uint32_t parent = range.first; parent < range.first + range.count; parent++) {
            struct answer answer = answer_through(answers, plan, candidate, parent);
            cast_vote(tally, answer,
                      vote_of(candidate, confidence) * answers->list.at[parent].share,
                      candidate->score * answer.prefix.confidence);
        }
    }
}

/* Equal votes are ordered by a hash, so that the odd units do not always go the same way. */
static bool comes_before(const struct answer *a, const struct answer *b, fragment_id id)
{
    if (a->share != b->share)
        return a->share > b->share;
    return hash_pair(a->prefix.hash, id) < hash_pair(b->prefix.hash, id);
}

/* Moves the answers that tie to the front, best first, and returns how many they are. */
static uint32_t select_ties(struct tally *tally, fragment_id id)
{
    uint32_t count = 0;
    for (; count < MIN(tally->count, MOST_ANSWERS); count++) {
        struct answer *best = &tally->at[count];
        for (struct answer *other = best + 1; other < tally->at + tally->count; other++)
            best = comes_before(other, best, id) ? other : best;
        if (count && best->share < TIE_SHARE * tally->at[0].share)
            break;
        struct answer displaced = tally->at[count];
        tally->at[count] = *best;
        *best = displaced;
    }
    return count;
}

static bool answer_fragment(struct answers *answers, const struct plan *plan, fragment_id id)
{
    struct tally tally;
    count_votes(&tally, answers, plan, id);
    uint32_t count = select_ties(&tally, id);
    float votes = 0;
    for (uint32_t i = 0; i < count; i++)
        votes += tally.at[i].share;
    if (!(votes > 0))
        return true;
    float total = total_score(&plan->placements[id]);
    answers->of_fragment[id] = (struct answer_range){(uint32_t)answers->list.count, count};
    for (uint32_t i = 0; i < count; i++) {
        tally.at[i].share /= votes;
        tally.at[i].prefix.confidence /= total;
        if (!vec_push(&answers->list, tally.at[i]))
            return false;
    }
    return true;
}

/* Fragments nearer the root go first, so most donors have their answers before they are asked. */
static bool order_by_depth(struct groups *by_depth, const struct plan *plan)
{
    struct keys depths = {plan->prefixes,
                          sizeof(struct prefix),
                          offsetof(struct prefix, depth),
                          1,
                          plan->fragments->list.count,
                          1};
    for (fragment_id id = 1; id < depths.count; id++)
        depths.limit = MAX(depths.limit, (size_t)plan->prefixes[id].depth + 1);
    return groups_init(by_depth, depths);
}

bool answers_init(struct answers *answers, const struct plan *plan)
{
    size_t count = plan->fragments->list.count;
    *answers = (struct answers){.of_fragment = array_new(count, sizeof *answers->of_fragment)};
    struct groups by_depth = {0};
    bool has_memory = answers->of_fragment && vec_extend(&answers->list, count) &&
                      order_by_depth(&by_depth, plan);
    if (has_memory)
        add_choices(answers, plan);
    for (size_t i = 0; has_memory && i + 1 < count; i++)
        if (plan->placements[by_depth.ids[i]].choice.donor)
            has_memory = answer_fragment(answers, plan, by_depth.ids[i]);
    groups_free(&by_depth);
    return has_memory;
}

void answers_free(struct answers *answers)
{
    vec_free(&answers->list);
    free(answers->of_fragment);
}
