/* Which body borrows its callers from which. */
#ifndef GUESS_PLAN_H
#define GUESS_PLAN_H

#include "guess/overlaps.h"

enum { MOST_CANDIDATES = 12 };

/* One place where a body's first frames stand inside another body, the donor. */
struct candidate {
    uint32_t donor;
    uint32_t callers; /* How many of the donor's frames come before them. */
    uint32_t overlap;
    uint32_t hash;  /* Of those callers, */
    uint32_t shift; /* and what they multiply the hash of later frames by. */
    float score;
    float openness; /* The surprise of those callers: 0 if no others are ever seen. */
};

/* All that is restored before a body, through the whole chain of its donors. */
struct prefix {
    uint32_t hash;
    uint32_t shift;
    uint32_t depth;
    bool is_rooted; /* The chain ends in a body that is whole. */
};

struct placement {
    uint32_t first_candidate;
    uint32_t candidate_count;
    float chance_overlap;    /* The likelihood that the best overlap is a coincidence. */
    struct candidate choice; /* Its donor is 0 if the body stays or cannot be placed. */
    struct prefix prefix;
    float confidence;
};

struct plan {
    const struct overlaps *overlaps;
    const rk_guess_options *options;
    VEC(struct candidate) candidates;
    struct placement *placements; /* For each body. */
    id_vec order;                 /* All bodies, each after its donor. */
    id_vec own_frames;
    id_vec donor_frames;
};

/* Returns false when memory runs out. Either way, release the result with plan_free(). */
bool plan_init(struct plan *plan, const struct overlaps *overlaps, const rk_guess_options *options);
void plan_free(struct plan *plan);

/* Lists the best places for a body, or none if it should stay as it is. */
bool gather_candidates(struct plan *plan, uint32_t body);

/* Looks much further for a donor that has a true root, and says whether there is one. */
bool find_rooted_candidate(const struct plan *plan, uint32_t body, struct candidate *found);

#endif
