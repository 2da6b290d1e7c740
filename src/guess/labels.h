/* Which labels divide a profile into parts that should not borrow from each other.
 *
 * Only labels with a text count. Numbers, such as the size of an allocation, describe the leaf. */
#ifndef GUESS_LABELS_H
#define GUESS_LABELS_H

#include "guess/sources.h"

/* A choice of labels is the hash of one key, or one of these. */
#define NO_LABEL ((uint64_t)0)
#define EVERY_LABEL ((uint64_t)1)

enum { MOST_LABEL_KEYS = 4 };

/* The choices to try, from the narrowest to NO_LABEL, which is always the last. */
struct label_choices {
    uint64_t at[MOST_LABEL_KEYS + 2];
    size_t count;
};

/* Returns false when memory runs out. */
bool choose_labels(struct label_choices *choices, const rk_profile *profile);

/* For each label set, a hash of the chosen labels, which is 0 if it has none of them. The caller
 * frees the array. It is NULL when memory runs out. */
uint64_t *hash_label_sets(const rk_profile *profile, uint64_t choice);

#endif
