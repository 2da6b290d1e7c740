/* What repair has decided, in a form that outlives the tables that it was worked out from. */
#ifndef GUESS_OUTCOME_H
#define GUESS_OUTCOME_H

#include "guess/plan.h"

/* What happens to one sample. */
struct change {
    stack_id callers; /* In the outcome's table. EMPTY_STACK if the sample stays as it is. */
    stack_id context; /* The sample's stack up to the end of its context, */
    stack_id top;     /* and up to the end of any marker after that. */
    uint32_t overlap;
    uint8_t confidence;
    bool is_rooted;
};

/* A zeroed one changes nothing. */
struct outcome {
    struct stacks callers;  /* All its frames are flagged as guessed. */
    struct change *changes; /* For each sample. */
    size_t changed_samples;
    double total_weight;
    double placed_weight;   /* Now under a true root. */
    double unplaced_weight; /* Now under "[truncated]". */
    double confident_weight;
};

/* Returns false when memory runs out. Either way, release the result with outcome_free(). */
bool outcome_init(struct outcome *outcome, const struct plan *plan, location_id truncated);
void outcome_free(struct outcome *outcome);

/* Changes the profile. A failure is its fault. */
void apply_outcome(rk_profile *profile, const struct outcome *outcome);

void add_causes(struct buffer *text, const struct truncation *truncation);

/* Tells the user in one line, and in JSON. */
void note_outcome(rk_profile *profile, const struct truncation *truncation,
                  const struct outcome *outcome);
rk_status report_outcome(const rk_profile *profile, const struct truncation *truncation,
                         const struct outcome *outcome, FILE *out, rk_error *error);

#endif
