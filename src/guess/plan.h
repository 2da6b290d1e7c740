/* Which fragment borrows its callers from which.
 *
 * Truncated fragments borrow from each other too, so the choices form chains. A chain must not
 * loop, and should end in a stack that has a true root. */
#ifndef GUESS_PLAN_H
#define GUESS_PLAN_H

#include "guess/candidates.h"
#include "util/limits.h"

/* Donors lie anywhere, so a pass prefetches for the fragment that is this far ahead. */
enum { FRAGMENTS_AHEAD = 8 };

/* All the callers that are restored before a fragment, through the whole chain of its donors. */
struct prefix {
    uint32_t hash;
    uint32_t shift; /* What the hash of later frames is multiplied by. */
    uint32_t depth;
    float confidence;
};

struct placement {
    const struct candidate *candidates;
    uint8_t candidate_count;
    bool stays;              /* It was found to have a true root, and takes no callers. */
    bool has_stray_root;     /* It passes for complete, but needs callers to lend. */
    float chance_overlap;    /* The likelihood that its best overlap is a coincidence. */
    struct candidate choice; /* The donor is 0 if the fragment has none. */
};

/* The calls that were going on around a fragment's time: the first frames of another fragment. */
struct phase {
    fragment_id fragment;
    uint32_t depth;
};

typedef VEC(struct candidate) candidate_list;

struct plan {
    const struct fragments *fragments;
    const rk_guess_options *options;
    uint32_t *powers;          /* The powers of HASH_BASE, up to the greatest depth. */
    VEC(candidate_list) lists; /* These own the placements' candidates. */
    id_vec order;              /* Every fragment, each after its donor. */

    /* Each of these has an item for every fragment. */
    struct placement *placements;
    struct prefix *prefixes;
    bool *is_rooted;       /* Its chain ends in a true root. */
    uint32_t *name_hashes; /* A hash of its frames' names, once they have been searched. */
    struct phase *phases;  /* These are only kept if there are references. */
};

/* Returns false when memory runs out. Either way, release the result with plan_free(). */
bool plan_init(struct plan *plan, const struct fragments *fragments,
               const rk_guess_options *options);
void plan_free(struct plan *plan);

/* The prefix that a candidate gives, after its donor's own. */
static inline struct prefix extend_prefix(const struct plan *plan, struct prefix prefix,
                                          const struct candidate *candidate)
{
    prefix.hash += candidate->hash * prefix.shift;
    prefix.shift *= plan->powers[candidate->callers];
    prefix.depth = MIN(prefix.depth + candidate->callers, LIMIT_DEPTH);
    return prefix;
}

#endif
