/* The failure links of the trie of fragments, and the lists of occurrences that they give. */
#include "guess/overlaps.h"

/* A node whose link is being sought, and the suffix of its parent to try next, if any yet. */
struct search {
    trie_node node;
    trie_node suffix;
};

static trie_node link_of(const struct overlaps *overlaps, trie_node node)
{
    return overlaps->trie.entries.at[node].mark;
}

/* Sets the node's link and returns 0, or returns a shallower node whose link is needed first. */
static trie_node advance(struct overlaps *overlaps, struct search *search)
{
    struct stacks *trie = &overlaps->trie;
    trie_node link = 0;
    if (!search->suffix)
        search->suffix = stacks_parent(trie, search->node);
    while (!link && stacks_leaf(trie, search->suffix) != CONTEXT_END) {
        if (!link_of(overlaps, search->suffix))
            return search->suffix;
        search->suffix = link_of(overlaps, search->suffix);
        link = stacks_find(trie, search->suffix, stacks_leaf(trie, search->node));
    }
    trie->entries.at[search->node].mark = link ? link : search->suffix;
    return 0;
}

/* Not level by level, as is usual, but in the order of ids, which follows memory. */
bool link_suffixes(struct overlaps *overlaps)
{
    VEC(struct search) searches = {0};
    bool has_memory = true;
    for (size_t id = 1; id < overlaps->fragments.count; id++)
        overlaps->trie.entries.at[overlaps->fragments.at[id].end].mark = 0;
    for (trie_node id = 1; has_memory && id < overlaps->trie.entries.count; id++) {
        if (!overlaps->nodes[id].depth || link_of(overlaps, id))
            continue;
        has_memory = vec_push(&searches, (struct search){id, 0});
        while (has_memory && searches.count) {
            trie_node needed = advance(overlaps, &vec_last(&searches));
            if (needed)
                has_memory = vec_push(&searches, (struct search){needed, 0});
            else
                searches.count--;
        }
    }
    vec_free(&searches);
    return has_memory;
}

/* Whether all that passes through the node goes on to the next one. */
static bool runs_on(const struct overlaps *overlaps, trie_node node)
{
    return (size_t)node + 1 < overlaps->trie.entries.count &&
           stacks_parent(&overlaps->trie, node + 1) == node &&
           overlaps->nodes[node + 1].weight == overlaps->nodes[node].weight;
}

/* An occurrence that goes on just as every stack with that start does is seen again later. */
static bool is_listed(const struct overlaps *overlaps, trie_node node)
{
    trie_node link = link_of(overlaps, node);
    if (!link || stacks_leaf(&overlaps->trie, link) == CONTEXT_END)
        return false;
    return !(runs_on(overlaps, node) && link_of(overlaps, node + 1) == link + 1 &&
             runs_on(overlaps, link));
}

struct listed {
    trie_node link;
    trie_node node;
    float weight;
};

static int heaviest_first(const void *first, const void *second)
{
    const struct listed *a = first;
    const struct listed *b = second;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(a->node, b->node);
}

bool list_occurrences(struct overlaps *overlaps)
{
    size_t count = overlaps->trie.entries.count;
    VEC(struct listed) listed = {0};
    bool has_memory = true;
    for (trie_node id = 1; has_memory && id < count; id++)
        if (is_listed(overlaps, id))
            has_memory = vec_push(
                &listed, (struct listed){link_of(overlaps, id), id, overlaps->nodes[id].weight});
    vec_sort(&listed, heaviest_first);
    struct groups *occurrences = &overlaps->occurrences;
    has_memory =
        has_memory && groups_init(occurrences, KEYS_OF(&listed, struct listed, link, count));
    for (size_t i = 0; has_memory && i < listed.count; i++)
        occurrences->ids[i] = listed.at[occurrences->ids[i]].node;
    vec_free(&listed);
    return has_memory;
}
