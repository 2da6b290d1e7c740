/* Which fragment borrows its callers from which. */
#ifndef GUESS_PLAN_H
#define GUESS_PLAN_H

#include "guess/overlaps.h"

enum { MOST_CANDIDATES = 12 };

/* One place where a fragment's first frames stand inside another fragment, the donor. */
struct candidate {
    uint32_t donor;
    uint32_t callers; /* How many of the donor's frames come before them. */
    uint32_t overlap;
    uint32_t hash;  /* Of those callers, */
    uint32_t shift; /* and what they multiply the hash of later frames by. */
    float score;
    float caller_information; /* The information of those callers: 0 if no others are ever seen. */
};

/* All that is restored before a fragment, through the whole chain of its donors. */
struct prefix {
    uint32_t hash;
    uint32_t shift;
    uint32_t depth;
    bool is_rooted; /* The chain ends in a fragment that is whole. */
};

struct placement {
    uint32_t first_candidate;
    uint32_t candidate_count;
    float chance_overlap;    /* The likelihood that the best overlap is a coincidence. */
    struct candidate choice; /* Its donor is 0 if the fragment stays or cannot be placed. */
    struct prefix prefix;
    float confidence;
};

struct plan {
    const struct overlaps *overlaps;
    const rk_guess_options *options;
    VEC(struct candidate) candidates;
    struct placement *placements; /* For each fragment. */
    id_vec order;                 /* All fragments, each after its donor. */
    id_vec own_frames;
    id_vec donor_frames;
};

/* Returns false when memory runs out. Either way, release the result with plan_free(). */
bool plan_init(struct plan *plan, const struct overlaps *overlaps, const rk_guess_options *options);
void plan_free(struct plan *plan);

/* Lists the best places for a fragment, or none if it should stay as it is. */
bool gather_candidates(struct plan *plan, uint32_t fragment);

/* Looks much further for a donor that has a true root, and says whether there is one. */
bool find_rooted_candidate(const struct plan *plan, uint32_t fragment, struct candidate *found);

#endif
