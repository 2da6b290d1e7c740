/* Guess: restores the callers of stacks whose roots the profiler cut off. */
#ifndef REKINDLE_GUESS_H
#define REKINDLE_GUESS_H

#include <rekindle/profile.h>

#include <stdio.h>

RK_BEGIN_DECLS

typedef enum rk_repair {
    RK_REPAIR_AUTO, /* Act only on evidence that stacks were cut. */
    RK_REPAIR_ALL,  /* Also try any stack whose root appears inside another. */
    RK_REPAIR_OFF
} rk_repair;

typedef struct rk_guess_options {
    unsigned version;
    rk_repair mode;
    int overlap;       /* The fewest frames that a join must share, or 0 for the default. */
    int depth;         /* Stacks this deep, context aside, were cut. 0 finds the limit. */
    int context;       /* Leading frames that name a process or thread. -1 finds them. */
    double confidence; /* Joins below this, from 0 to 1, are not made. */
    FILE *report;      /* If set, receives the evidence and every join as JSON. It stays open. */
} rk_guess_options;

/* The defaults. It is inline so that the version is that of the header, not of the library. */
static inline rk_guess_options rk_guess_options_default(void)
{
    rk_guess_options options;
    memset(&options, 0, sizeof options);
    options.version = 1;
    options.context = -1;
    return options;
}

/* Repairs the profile in place, and leaves a note on it if anything changed. Only callers are
 * added, flagged as guessed: totals, leaves and recorded frames stay. */
RK_API rk_status rk_guess(rk_profile *profile, const rk_guess_options *options, rk_error *error);

RK_END_DECLS

#endif
