/* The sums that a tree keeps of the weight that repair has placed. */
#ifndef TREE_GUESSES_H
#define TREE_GUESSES_H

#include "tree/tree.h"

/* There is one sum for each kind of evidence, and then these. */
enum { GUESSES_ALL = EVIDENCE_KINDS, GUESSES_WEAK, GUESS_SUMS };

struct guesses {
    double sums[GUESS_SUMS];
};

/* Whether a sample with this join counts towards one of the sums. */
static inline bool guess_counts_in(struct join join, int sum)
{
    if (sum == GUESSES_WEAK)
        return join.confidence < WEAK_CONFIDENCE;
    return sum == GUESSES_ALL || (join.overlap && join.evidence == (uint32_t)sum);
}

/* Adds to a node's guessed weights. Returns false when memory runs out. */
static inline bool tree_add_guesses(rk_tree *tree, rk_node node, const struct guesses *guesses)
{
    if (guesses->sums[GUESSES_ALL] <= 0)
        return true;
    if (!vec_extend(&tree->placed, (size_t)node + 1))
        return false;
    tree->nodes.at[node].guessed += guesses->sums[GUESSES_ALL];
    tree->nodes.at[node].weak += guesses->sums[GUESSES_WEAK];
    for (int kind = 0; kind < EVIDENCE_KINDS; kind++)
        tree->placed.at[node].by[kind] += guesses->sums[kind];
    return true;
}

#endif
