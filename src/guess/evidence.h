/* Whether a profile's stacks were cut, and which. */
#ifndef GUESS_EVIDENCE_H
#define GUESS_EVIDENCE_H

#include "guess/survey.h"

#include <rekindle/guess.h>

/* So many shared frames are not a coincidence. */
enum { TELLING_OVERLAP = 5 };

enum limit_kind {
    LIMIT_NONE,
    LIMIT_FIXED,  /* Stacks pile up at one depth. */
    LIMIT_VARIED, /* Many deep stacks have false roots, as under a limit in bytes. */
};

enum standing {
    STANDING_WHOLE,
    STANDING_TRIED,   /* There is no sign of a cut, but all are tried. */
    STANDING_DOUBTED, /* It may be whole, so it moves only on much better evidence. */
    STANDING_SUSPECT, /* Its root looks false, but it stays if it cannot be placed. */
    STANDING_CUT
};

struct root_facts {
    uint32_t shallowest; /* The least depth of an unmarked stack with this root, or 0. */
    uint32_t stacks;
    bool ends_stacks; /* The name is also some stack's leaf. */
};

struct evidence {
    const struct survey *survey;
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

/* Returns false when memory runs out. Either way, release the result with evidence_free(). */
bool evidence_init(struct evidence *evidence, const struct survey *survey,
                   const rk_guess_options *options);
void evidence_free(struct evidence *evidence);

static inline bool evidence_calls_for_repair(const struct evidence *evidence)
{
    return evidence->tries_all || evidence->limit_kind != LIMIT_NONE || evidence->marked_stacks;
}

enum standing evidence_judge(const struct evidence *evidence, struct shape shape);

#endif
