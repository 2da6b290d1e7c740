/* Builds the trie of fragments, and weighs its nodes. */
#include "guess/overlaps.h"

#include "guess/graft.h"

#include <math.h>

#define WEIGHT_INFLUENCE 0.05

static trie_node add_path(struct graft *graft, const struct summary *summary, sample_id sample,
                          struct shape shape)
{
    stack_id context = summary_prefix(summary, sample, shape.context);
    trie_node node = graft_add(graft, EMPTY_STACK, context, EMPTY_STACK);
    node = stacks_add_frame(graft->to, node, CONTEXT_END);
    return graft_add(graft, node, summary->profile->samples.at[sample].stack,
                     summary_prefix(summary, sample, shape.context + shape.is_marked));
}

static bool add_sample(struct overlaps *overlaps, sample_id sample, struct graft *graft)
{
    const struct truncation *truncation = overlaps->truncation;
    const rk_profile *profile = truncation->summary->profile;
    struct shape shape = summary_shape(truncation->summary, sample, truncation->context);
    if (!shape.depth)
        return true;
    struct fragment fragment = {.end = add_path(graft, truncation->summary, sample, shape),
                                .sample = sample,
                                .start = shape.context + shape.is_marked,
                                .state = truncation_judge(truncation, shape)};
    uint32_t *first = &overlaps->trie.entries.at[fragment.end].mark;
    uint32_t id = fragment.next = *first;
    while (id && overlaps->fragments.at[id].state != fragment.state)
        id = overlaps->fragments.at[id].next;
    if (!id) {
        if (!vec_push(&overlaps->fragments, fragment))
            return false;
        id = *first = (uint32_t)overlaps->fragments.count - 1;
    }
    overlaps->fragments.at[id].weight += (float)sample_count(profile, sample);
    overlaps->fragment_of_sample[sample] = id;
    return !overlaps->trie.failed;
}

static bool build_trie(struct overlaps *overlaps)
{
    const struct summary *summary = overlaps->truncation->summary;
    struct graft graft;
    bool has_memory = graft_init(&graft, &summary->profile->stacks, &overlaps->trie);
    graft.names = summary->names;
    for (sample_id sample = 0; has_memory && sample < summary->profile->samples.count; sample++)
        has_memory = add_sample(overlaps, sample, &graft);
    graft_free(&graft);
    return has_memory;
}

/* Samples of one stack are far from independent. So each distinct stack counts as one, and its
 * weight adds only enough to tell between places that are otherwise alike. */
static void temper_weights(struct overlaps *overlaps)
{
    double total = 0;
    for (size_t id = 1; id < overlaps->fragments.count; id++)
        total += overlaps->fragments.at[id].weight;
    double mean = total > 0 ? total / (double)(overlaps->fragments.count - 1) : 1;
    for (size_t id = 1; id < overlaps->fragments.count; id++) {
        float *weight = &overlaps->fragments.at[id].weight;
        *weight = (float)(1 + log1p(*weight / mean) * WEIGHT_INFLUENCE);
    }
}

static bool is_better_donor(const struct overlaps *overlaps, uint32_t fragment, uint32_t than)
{
    const struct fragment *a = &overlaps->fragments.at[fragment];
    const struct fragment *b = &overlaps->fragments.at[than];
    return !than || (a->state != b->state ? a->state < b->state : a->weight > b->weight);
}

static void weigh_nodes(struct overlaps *overlaps)
{
    for (uint32_t id = 1; id < overlaps->fragments.count; id++) {
        const struct fragment *fragment = &overlaps->fragments.at[id];
        struct node_facts *node = &overlaps->nodes[fragment->end];
        node->weight += fragment->weight;
        node->whole += fragment->state == STATE_COMPLETE ? fragment->weight : 0;
        node->donor = is_better_donor(overlaps, id, node->donor) ? id : node->donor;
    }
    for (trie_node id = (trie_node)overlaps->trie.entries.count - 1; id > 0; id--) {
        const struct node_facts *node = &overlaps->nodes[id];
        struct node_facts *parent = &overlaps->nodes[stacks_parent(&overlaps->trie, id)];
        parent->weight += node->weight;
        parent->whole += node->whole;
        if (is_better_donor(overlaps, node->donor, parent->donor))
            parent->donor = node->donor;
    }
}

/* Sets depths and hashes, which context frames and their root do not have. */
static bool describe_paths(struct overlaps *overlaps)
{
    id_vec *powers = &overlaps->powers;
    bool has_memory = vec_push(powers, 1);
    for (trie_node id = 1; has_memory && id < overlaps->trie.entries.count; id++) {
        struct node_facts *node = &overlaps->nodes[id];
        trie_node above = stacks_parent(&overlaps->trie, id);
        const struct node_facts *parent = &overlaps->nodes[above];
        string_id name = stacks_leaf(&overlaps->trie, id);
        if (!parent->depth && stacks_leaf(&overlaps->trie, above) != CONTEXT_END)
            continue;
        node->depth = parent->depth + 1;
        overlaps->weight_inside[name] += parent->depth ? node->weight : 0;
        node->hash = parent->hash + hash_pair(name, name) * powers->at[parent->depth];
        if (node->depth == powers->count)
            has_memory = vec_push(powers, vec_last(powers) * HASH_BASE);
    }
    return has_memory;
}

bool overlaps_init(struct overlaps *overlaps, const struct truncation *truncation)
{
    const rk_profile *profile = truncation->summary->profile;
    *overlaps = (struct overlaps){.truncation = truncation};
    overlaps->fragment_of_sample = array_new(profile->samples.count, sizeof(uint32_t));
    if (!stacks_init(&overlaps->trie) || !overlaps->fragment_of_sample ||
        !vec_extend(&overlaps->fragments, 1) || !build_trie(overlaps))
        return false;

    overlaps->nodes = array_new(overlaps->trie.entries.count, sizeof *overlaps->nodes);
    overlaps->weight_inside = array_new(intern_count(&profile->symbols.strings), sizeof(float));
    if (!overlaps->nodes || !overlaps->weight_inside)
        return false;
    temper_weights(overlaps);
    weigh_nodes(overlaps);
    return describe_paths(overlaps) && measure_information(overlaps) && link_suffixes(overlaps) &&
           list_occurrences(overlaps);
}

void overlaps_free(struct overlaps *overlaps)
{
    stacks_free(&overlaps->trie);
    free(overlaps->nodes);
    vec_free(&overlaps->fragments);
    free(overlaps->fragment_of_sample);
    vec_free(&overlaps->powers);
    free(overlaps->weight_inside);
    groups_free(&overlaps->occurrences);
}
