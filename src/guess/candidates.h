/* The places from which a fragment could take its callers, and the searches that find them. */
#ifndef GUESS_CANDIDATES_H
#define GUESS_CANDIDATES_H

#include "guess/overlaps.h"

#include <math.h>

enum { MOST_CANDIDATES = 16, MOST_FOUND = 128 };

/* Evidence from time compares whole stacks, so deeper ones than this are left to the tries. */
enum { DEEPEST_MATCHED = 2048 };

/* One place where a fragment's first frames occur inside another fragment, the donor. */
struct candidate {
    fragment_id donor;
    uint32_t callers; /* How many of the donor's frames come before that place. */
    uint32_t hash;    /* The hash of those callers, as in the trie. */
    uint16_t overlap;
    uint8_t evidence; /* An enum join_evidence. */
    bool is_timed;    /* The fragment that it is for has a time. */
    float score;
    float caller_information; /* It is 0 if those functions are never seen with other callers. */
};

static inline uint16_t capped_overlap(size_t frames)
{
    return (uint16_t)MIN(frames, UINT16_MAX);
}

/* The candidates of one fragment, while they are gathered. */
struct found {
    struct candidate at[MOST_FOUND];
    float information[MOST_FOUND]; /* How unlikely each overlap is to be a coincidence, in nats. */
    uint32_t count;
    float chance_overlap; /* The likelihood that even the best overlap is a coincidence. */
    bool stays;           /* The fragment is more likely complete than to belong at any of them. */
};

static inline void found_add(struct found *found, struct candidate candidate, float information)
{
    found->information[found->count] = information;
    found->at[found->count++] = candidate;
}

/* Turns nats into odds, bounded so that no product or sum of them leaves a float's range. */
static inline float likelihood(float information_lost)
{
    return expf(-MAX(MIN(information_lost, 40), -40));
}

/* Scales each score by how much less its overlap says than the best one, to the power of
 * `sharpness`, and keeps the best MOST_CANDIDATES. Returns the information of the best overlap. */
float found_rank(struct found *found, float sharpness);

typedef VEC(struct frame_address) address_list;

/* Memory that one thread reuses from fragment to fragment. */
struct scratch {
    id_vec own;
    id_vec other;
    id_vec matches;
    address_list own_addresses;
    address_list other_addresses;
};

void scratch_free(struct scratch *scratch);

/* A search by names, among the fragments that agree on one choice of labels. */
struct search {
    const struct fragments *fragments;
    uint32_t given_overlap; /* The least overlap that the user asked for, or 0. */
    bool is_by_labels;
    uint64_t *labels;                   /* For each fragment, a hash of its chosen labels. */
    struct overlaps tries[SCOPE_COUNT]; /* Those that are not needed stay zeroed. */
    float *weight_inside; /* For each name, the weight of its nodes that are not roots. */
    trie_node *phases;    /* For each fragment, a node of the trie of names, or 0 without times. */
};

/* Returns false when memory runs out. Either way, release the result with search_free(). */
bool search_init(struct search *search, const struct fragments *fragments,
                 const rk_guess_options *options, uint64_t label_choice, const uint32_t *powers);
void search_free(struct search *search);

/* The fewest frames that a fragment must share with a donor. */
static inline uint32_t least_overlap(const struct search *search, fragment_id id)
{
    if (search->given_overlap)
        return search->given_overlap;
    /* A stack that is surely truncated is better placed on a short overlap than not at all.
     * So is a complete one, which is only searched for if it has a stray root. */
    enum stack_state state = search->fragments->list.at[id].state;
    return state == STATE_TRUNCATED || state == STATE_COMPLETE ? 1 : SIGNIFICANT_OVERLAP;
}

/* Whether a short, complete fragment starts with a function that is nearly always a callee. */
bool has_stray_root(const struct search *search, fragment_id id);

/* Finds a fragment's best candidates by every kind of evidence but addresses. Like the other
 * functions that fill a `struct found`, it returns false when memory runs out. */
bool find_candidates(const struct search *search, fragment_id id, struct scratch *scratch,
                     struct found *found);

/* Adds the candidates in the fragments that were sampled just before and after this one. */
bool add_neighbours(const struct search *search, fragment_id id, struct scratch *scratch,
                    struct found *found, float factor);

/* Finds each fragment's phase: the calls that were going on around its time. Returns false when
 * memory runs out. */
bool find_phases(struct search *search);

/* Lowers the scores of the candidates whose donors are of another phase. */
void favour_same_phase(const struct search *search, fragment_id id, struct found *found);

/* Looks much further for a donor that `is_rooted`, and says whether there is one. */
bool find_rooted_candidate(const struct search *search, fragment_id id, const bool *is_rooted,
                           struct candidate *candidate);

#endif
