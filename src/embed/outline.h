/* A profile in the order in which it is embedded, which depends on names alone. */
#ifndef EMBED_OUTLINE_H
#define EMBED_OUTLINE_H

#include "model/paths.h"

/* A sample, without its labels and call sites. Equal ones are neighbours. */
struct outline_sample {
    uint32_t entry; /* Its path's place in `entries`, plus 1. */
    uint32_t context;
    uint32_t is_truncated;
    uint32_t is_joined;
    uint32_t marker; /* A name's rank. */
    uint32_t overlap;
    uint32_t confidence;
    sample_id id;
};

struct outline_name {
    struct span text;
    string_id id;
};

struct outline_entry {
    uint32_t depth;
    uint32_t frame; /* Twice the name's rank, plus 1 if it is guessed. */
};

/* Only what the drawn sample type uses. */
struct outline {
    struct paths paths;
    VEC(struct outline_name) names;    /* Sorted, so that the first is the root's empty one. */
    uint32_t *ranks;                   /* Each string's place among them. */
    VEC(struct outline_entry) entries; /* Each path before its children, and siblings by name. */
    VEC(struct outline_sample) samples;
};

/* Returns false when memory runs out. Either way, release the result with outline_free(). */
bool outline_init(struct outline *outline, const rk_profile *profile);
void outline_free(struct outline *outline);

/* Whether two samples differ in more than their ids. */
int outline_compare_samples(const void *first, const void *second);

#endif
