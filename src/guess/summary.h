/* A profile's stacks as repair sees them: by name, each split into its context and its fragment. */
#ifndef GUESS_SUMMARY_H
#define GUESS_SUMMARY_H

#include "model/paths.h"

/* Context is looked for this far into a stack: a host, a process and a thread. */
enum { MOST_CONTEXT = 3 };

/* So many frames can be context, a marker and a root. */
enum { TOP_DEPTH = MOST_CONTEXT + 2 };

/* One sample, for some number of context frames. */
struct shape {
    uint32_t context;
    uint32_t depth; /* Of the fragment, less any kernel frames at its end. 0 if it takes no part. */
    string_id root; /* The fragment's first name, */
    string_id leaf; /* and its last. */
    bool is_marked; /* A marker stands between the context and the fragment. */
};

/* A stack of at most TOP_DEPTH frames. */
struct top {
    stack_id stack;
    uint32_t depth;
    string_id names[TOP_DEPTH];
};

/* All that shapes need of a stack, so that trying another context does not visit the table. */
struct stack_facts {
    uint32_t depth;
    uint32_t user_depth; /* Without kernel frames at its end. */
    uint32_t top;        /* Its longest prefix among the tops. */
    string_id leaf;
};

struct summary {
    const rk_profile *profile;
    string_id *names;              /* For each location. */
    struct stack_facts *of_sample; /* For each sample. */
    VEC(struct top) tops;          /* The first is the empty stack. */
    uint32_t *deepest;             /* For each name, the greatest depth at which it stands. */
    bool *is_marker;               /* For each name. */
    bool has_call_sites;
    bool trusts_flags;  /* Whether a sample's `is_cut` counts. */
    bool counts_kernel; /* Whether kernel frames count towards a limit. */
};

/* Returns false when memory runs out. Either way, release the result with summary_free(). */
bool summary_init(struct summary *summary, const rk_profile *profile);
void summary_free(struct summary *summary);

/* Takes at least `context` frames as the sample's context. */
struct shape summary_shape(const struct summary *summary, sample_id id, uint32_t context);

/* The stack of a sample's first `depth` frames, or of all if it has fewer. */
stack_id summary_prefix(const struct summary *summary, sample_id id, uint32_t depth);

/* What a sample counts for: its number of samples if that is known, or else its weight. */
double sample_count(const rk_profile *profile, sample_id sample);

/* How many frames stand before the first marker by name, or -1 if no stack has one. */
int summary_marker_context(const struct summary *summary);

#endif
