/* Where the start of each stack occurs inside others.
 *
 * The fragments of the stacks form a trie, with one root for each context. Each node links to the
 * longest proper suffix of its path that is also a path: Aho and Corasick's failure link. So the
 * nodes that link to a node are the places where its frames recur after other callers. */
#ifndef GUESS_OVERLAPS_H
#define GUESS_OVERLAPS_H

#include "guess/truncation.h"

typedef uint32_t trie_node;

/* The frame of a context's root, which stands between it and its fragments. No name has this id. */
#define CONTEXT_END UINT32_MAX

/* The samples that have one fragment, one context and one state. Ids start at 1. */
struct fragment {
    trie_node end;
    sample_id sample; /* One of them. */
    uint32_t start;   /* How many frames of its stack come before the fragment. */
    enum stack_state state;
    float weight;
    uint32_t next; /* Another fragment with the same end. */
};

struct node_facts {
    uint32_t depth; /* 0 for a context's root. */
    uint32_t hash;  /* The sum over its path of each name's hash times HASH_BASE^position. */
    uint32_t donor; /* The fragment through here that is best to borrow from. */
    float weight;   /* Of the fragments through here, */
    float whole;    /* and of those among them that are known to be whole. */
    /* -log of the chance of its path, going from each function to a callee, and to a caller. */
    float information;
    float information_upwards;
};

#define HASH_BASE 0x9e3779b1U

struct overlaps {
    const struct truncation *truncation;
    /* Frames are names. An entry's mark is the first fragment that ends there, until it becomes its
     * link: following links is the slowest step, and so it has only one table to wait for. */
    struct stacks trie;
    struct node_facts *nodes;
    VEC(struct fragment) fragments;
    id_vec powers;                /* Of HASH_BASE, up to the greatest depth. */
    float *weight_inside;         /* For each name: of the nodes that have it and are not roots. */
    uint32_t *fragment_of_sample; /* 0 for those that take no part. */

    /* The nodes that link to each node, heaviest first. Those that only repeat what a longer
     * overlap says are left out. */
    struct groups occurrences;
};

/* Returns false when memory runs out. Either way, release the result with overlaps_free(). */
bool overlaps_init(struct overlaps *overlaps, const struct truncation *truncation);
void overlaps_free(struct overlaps *overlaps);

/* The steps of overlaps_init() after the trie is built. */
bool measure_information(struct overlaps *overlaps);
bool link_suffixes(struct overlaps *overlaps);
bool list_occurrences(struct overlaps *overlaps);

#endif
