/* Finds candidates in the samples that a thread took just before and after a fragment. A program
 * stays in one phase for a while, so these often have the same callers. */
#include "guess/candidates.h"

/* How many samples are examined on each side. */
enum { MOST_DISTANCE = 16 };

/* Replaces the content of `path` with the nodes of a fragment, root first. */
static bool load_path(const struct overlaps *overlaps, fragment_id id, id_vec *path)
{
    trie_node node = overlaps->ends[id];
    size_t depth = overlaps->nodes[node].depth;
    if (!vec_reserve(path, depth))
        return false;
    for (path->count = depth; depth > 0; node = stacks_parent(&overlaps->trie, node))
        path->at[--depth] = node;
    return true;
}

static bool have_same_name(const struct overlaps *overlaps, trie_node a, trie_node b)
{
    return stacks_leaf(&overlaps->trie, a) == stacks_leaf(&overlaps->trie, b);
}

/* One step of Knuth, Morris and Pratt's search: from how many of the fragment's first frames
 * matched before `node`, to how many match up to it. */
static uint32_t extend_match(const struct overlaps *overlaps, const struct scratch *scratch,
                             uint32_t length, trie_node node)
{
    const id_vec *own = &scratch->own;
    while (length && (length == own->count || !have_same_name(overlaps, own->at[length], node)))
        length = scratch->matches.at[length - 1];
    return length + have_same_name(overlaps, own->at[length], node);
}

static bool prepare_matching(const struct overlaps *overlaps, fragment_id id,
                             struct scratch *scratch)
{
    if (!load_path(overlaps, id, &scratch->own) ||
        !vec_reserve(&scratch->matches, scratch->own.count))
        return false;
    uint32_t *matches = scratch->matches.at;
    matches[0] = 0;
    for (size_t i = 1; i < scratch->own.count; i++)
        matches[i] = extend_match(overlaps, scratch, matches[i - 1], scratch->own.at[i]);
    return true;
}

/* Adds the neighbour's longest overlap. Of equal ones the outermost is taken, since any other would
 * assume more rounds of a recursion. */
static void add_longest_overlap(const struct search *search, fragment_id id, fragment_id donor,
                                const struct scratch *scratch, struct found *found, float score)
{
    const struct overlaps *overlaps = &search->tries[SCOPE_NAMES];
    const id_vec *other = &scratch->other;
    uint32_t longest = 0;
    size_t end = 0;
    uint32_t length = 0;
    for (size_t i = 1; i < other->count; i++) {
        length = extend_match(overlaps, scratch, length, other->at[i]);
        if (length > longest) {
            longest = length;
            end = i;
        }
    }
    if (longest < least_overlap(search, id))
        return;
    uint32_t callers = (uint32_t)end + 1 - longest;
    const struct node_facts *there = &overlaps->nodes[other->at[end]];
    const struct node_facts *here = &overlaps->nodes[scratch->own.at[longest - 1]];
    struct candidate candidate = {
        .donor = donor,
        .callers = callers,
        .hash = there->hash - here->hash * overlaps->powers[callers],
        .overlap = capped_overlap(longest),
        .evidence = EVIDENCE_CONTEXT,
        .is_timed = true,
        .score = score,
        .caller_information = there->caller_information - here->caller_information,
    };
    found_add(found, candidate, here->information);
}

/* Copies of the same stack would crowd out the donors that know more. */
static bool may_lend(const struct search *search, fragment_id donor, fragment_id id)
{
    const struct fragment *own = &search->fragments->list.at[id];
    const struct fragment *other = &search->fragments->list.at[donor];
    const trie_node *ends = search->tries[SCOPE_NAMES].ends;
    return other->has_time && other->lane == own->lane && other->context == own->context &&
           ends[donor] != ends[id] && search->labels[donor] == search->labels[id] &&
           fragment_depth(search->fragments, donor) <= DEEPEST_MATCHED;
}

bool add_neighbours(const struct search *search, fragment_id id, struct scratch *scratch,
                    struct found *found, float factor)
{
    const struct fragments *fragments = search->fragments;
    const struct overlaps *overlaps = &search->tries[SCOPE_NAMES];
    if (fragment_depth(fragments, id) > DEEPEST_MATCHED)
        return true;
    if (!prepare_matching(overlaps, id, scratch))
        return false;
    size_t rank = fragments->ranks[id];
    size_t end = MIN(rank + MOST_DISTANCE + 1, fragments->by_time.count);
    for (size_t at = rank - MIN(rank, MOST_DISTANCE); at < end; at++) {
        fragment_id donor = fragments->by_time.at[at];
        if (at == rank || !may_lend(search, donor, id))
            continue;
        if (!load_path(overlaps, donor, &scratch->other))
            return false;
        float distance = (float)(MAX(at, rank) - MIN(at, rank));
        add_longest_overlap(search, id, donor, scratch, found, factor / distance);
    }
    return true;
}
