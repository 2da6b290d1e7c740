/* Sums the weight at and below every path of a profile. */
#ifndef TREE_SUMS_H
#define TREE_SUMS_H

#include "model/paths.h"
#include "tree/guesses.h"

/* Each array has an item for every path. All but the first two are NULL if they would be zero. */
struct sums {
    bool *has_own; /* Whether any weight or baseline ends at the path. */
    int64_t *totals;
    int64_t *baselines;
    double *guesses[GUESS_SUMS];
};

/* Also finds the tree's largest changes. Returns false when memory runs out. Either way, release
 * the result with sums_free(). */
bool sums_init(struct sums *sums, const struct paths *paths, rk_tree *tree);
void sums_free(struct sums *sums);

#endif
