/* A profile's stacks as repair sees them: by name, each split into its context and its body. */
#ifndef GUESS_SURVEY_H
#define GUESS_SURVEY_H

#include "model/paths.h"

/* Context is looked for this far into a stack: a host, a process and a thread. */
enum { MOST_CONTEXT = 3 };

/* One sample. */
struct shape {
    uint32_t context;
    uint32_t depth; /* Of the body, less any kernel frames at its end. 0 if it takes no part. */
    string_id root; /* The body's first name. */
    bool is_marked; /* A marker stands between the context and the body. */
};

struct survey {
    const rk_profile *profile;
    string_id *names;      /* For each location. */
    uint32_t *depths;      /* For each of the profile's stacks, */
    uint32_t *user_depths; /* the same without kernel frames at its end, */
    stack_id *tops;        /* and its longest prefix that a context, marker and root can fill. */
    uint32_t *deepest;     /* For each name, the greatest depth at which it stands. */
    bool *is_marker;       /* For each name. */
    bool has_call_sites;
    bool trusts_flags; /* Whether a sample's `is_cut` counts. */
};

/* Returns false when memory runs out. Either way, release the result with survey_free(). */
bool survey_init(struct survey *survey, const rk_profile *profile);
void survey_free(struct survey *survey);

/* Takes at least `context` frames as the sample's context. */
struct shape survey_shape(const struct survey *survey, sample_id id, uint32_t context);

/* What a sample counts for: its number of samples if that is known, or else its weight. */
double evidence_weight(const rk_profile *profile, sample_id sample);

/* How many frames stand before the first marker by name, or -1 if no stack has one. */
int survey_marker_context(const struct survey *survey);

#endif
