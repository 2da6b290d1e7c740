/* The failure links of the trie of bodies, and the lists of occurrences that they give. */
#include "guess/overlaps.h"

/* A node whose link is being sought, and the suffix of its parent to try next, if any yet. */
struct search {
    trie_node node;
    trie_node suffix;
};

/* Sets the node's link and returns 0, or returns a shallower node whose link is needed first. */
static trie_node advance(struct overlaps *overlaps, struct search *search)
{
    struct node_facts *nodes = overlaps->nodes;
    string_id name = stacks_leaf(&overlaps->trie, search->node);
    if (!search->suffix)
        search->suffix = stacks_parent(&overlaps->trie, search->node);
    while (nodes[search->suffix].depth) {
        if (!nodes[search->suffix].link)
            return search->suffix;
        search->suffix = nodes[search->suffix].link;
        nodes[search->node].link = stacks_find(&overlaps->trie, search->suffix, name);
        if (nodes[search->node].link)
            return 0;
    }
    nodes[search->node].link = search->suffix;
    return 0;
}

/* Not level by level, as is usual, but in the order of ids, which follows memory. */
bool link_suffixes(struct overlaps *overlaps)
{
    VEC(struct search) searches = {0};
    bool has_memory = true;
    for (trie_node id = 1; has_memory && id < overlaps->trie.entries.count; id++) {
        if (!overlaps->nodes[id].depth || overlaps->nodes[id].link)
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

/* An occurrence that goes on exactly as every stack with that start does is seen again further on.
 */
static bool is_listed(const struct overlaps *overlaps, trie_node node)
{
    trie_node link = overlaps->nodes[node].link;
    if (!overlaps->nodes[node].depth || !overlaps->nodes[link].depth)
        return false;
    return !(runs_on(overlaps, node) && overlaps->nodes[node + 1].link == link + 1 &&
             runs_on(overlaps, link));
}

struct weighed {
    float weight;
    trie_node node;
};

static int lightest_first(const void *first, const void *second)
{
    const struct weighed *a = first;
    const struct weighed *b = second;
    return a->weight != b->weight ? COMPARE(a->weight, b->weight) : COMPARE(b->node, a->node);
}

bool list_occurrences(struct overlaps *overlaps)
{
    size_t count = overlaps->trie.entries.count;
    VEC(struct weighed) listed = {0};
    overlaps->starts = array_new(count + 1, sizeof *overlaps->starts);
    bool has_memory = overlaps->starts;
    for (trie_node id = 1; has_memory && id < count; id++) {
        if (is_listed(overlaps, id)) {
            overlaps->starts[overlaps->nodes[id].link]++;
            has_memory = vec_push(&listed, (struct weighed){overlaps->nodes[id].weight, id});
        }
    }
    overlaps->occurrences = has_memory ? array_new(listed.count, sizeof(trie_node)) : NULL;
    if (overlaps->occurrences) {
        vec_sort(&listed, lightest_first);
        for (size_t i = 1; i <= count; i++)
            overlaps->starts[i] += overlaps->starts[i - 1];
        for (size_t i = 0; i < listed.count; i++) {
            trie_node node = listed.at[i].node;
            overlaps->occurrences[--overlaps->starts[overlaps->nodes[node].link]] = node;
        }
    }
    vec_free(&listed);
    return overlaps->occurrences;
}
