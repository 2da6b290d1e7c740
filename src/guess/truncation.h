/* Whether a profile's stacks were cut, and which. */
#ifndef GUESS_TRUNCATION_H
#define GUESS_TRUNCATION_H

#include "guess/summary.h"

#include <rekindle/guess.h>

/* So many shared frames are not a coincidence. */
enum { SIGNIFICANT_OVERLAP = 5 };

enum limit_kind {
    LIMIT_NONE,
    LIMIT_FIXED,  /* Stacks pile up at one depth. */
    LIMIT_VARIED, /* Many deep stacks have false roots, as under a limit in bytes. */
};

enum stack_state {
    STATE_COMPLETE,
    STATE_TRIED,   /* There is no sign of a cut, but all are tried. */
    STATE_DOUBTED, /* It may be whole, so it moves only on much better evidence. */
    STATE_SUSPECT, /* Its root looks false, but it stays if it cannot be placed. */
    STATE_TRUNCATED
};

struct root_facts {
    uint32_t shallowest; /* The least depth of an unmarked stack with this root, or 0. */
    uint32_t stacks;
    bool ends_stacks; /* The name is also some stack's leaf. */
};

struct truncation {
    const struct summary *summary;
    bool tries_all;
    uint32_t context;
    enum limit_kind limit_kind;
    bool is_limit_given;
    uint32_t limit;
    uint32_t floor; /* No limit has cut a stack shallower than this. */
    size_t false_roots;
    size_t marked_stacks;
    struct root_facts *roots; /* For each name. */
};

/* Returns false when memory runs out. Either way, release the result with truncation_free(). */
bool truncation_init(struct truncation *truncation, const struct summary *summary,
                     const rk_guess_options *options);
void truncation_free(struct truncation *truncation);

static inline bool truncation_calls_for_repair(const struct truncation *truncation)
{
    return truncation->tries_all || truncation->limit_kind != LIMIT_NONE ||
           truncation->marked_stacks;
}

enum stack_state truncation_judge(const struct truncation *truncation, struct shape shape);

#endif
