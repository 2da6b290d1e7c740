/* Finding callers by stack addresses. The same function at the same stack pointer in the same
 * thread is almost always the same call, however deep a recursion is. */
#ifndef GUESS_ADDRESSES_H
#define GUESS_ADDRESSES_H

#include "guess/candidates.h"

/* A frame, inside some fragment, that is at the place where another fragment starts. */
struct address_match {
    uint32_t place;
    uint32_t rank; /* The fragment's rank in time. */
    uint32_t position;
};

struct address_index {
    const struct fragments *fragments;
    const uint32_t *powers;
    uint32_t least_overlap;
    uint32_t
        *places; /* For each fragment, the place where it starts, or 0 if that is not sought. */
    VEC(struct address_match) matches;
    struct groups by_place; /* Each place's matches are in the order of time. */
};

/* Returns false when memory runs out. Either way, release the result with address_index_free(). */
bool address_index_init(struct address_index *index, const struct fragments *fragments,
                        const rk_guess_options *options, const uint32_t *powers);
void address_index_free(struct address_index *index);

/* Finds a fragment's best candidates by addresses. Returns false when memory runs out. */
bool find_by_address(const struct address_index *index, fragment_id id, struct scratch *scratch,
                     struct found *found);

#endif
