/* Letting a fragment's candidates vote. Those whose chains restore the very same callers pool their
 * scores, so many modest donors that agree outweigh one with a longer overlap. */
#ifndef GUESS_VOTES_H
#define GUESS_VOTES_H

#include "guess/plan.h"

/* Improves the plan's choices, and gives each its confidence. False when memory runs out. */
bool hold_votes(struct plan *plan);

/* A candidate's vote. A donor that is itself in doubt has less say. That holds more strongly for
 * neighbours in time, which would otherwise confirm each other's mistakes. */
static inline float vote_of(const struct candidate *candidate, float donor_confidence)
{
    float trust = donor_confidence + 0.01F;
    return candidate->score * (candidate->is_timed ? trust : sqrtf(trust));
}

/* What a confidence is a share of: the scores of all of a fragment's candidates, and an allowance
 * for callers that no stack shows. */
float total_score(const struct placement *placement);

/* Starts loading what will be needed to vote on the next few of `count` fragments. */
void prefetch_ballots(const struct plan *plan, const fragment_id *ids, size_t count);

#endif
