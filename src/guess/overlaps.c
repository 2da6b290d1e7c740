/* Builds the trie of bodies, and weighs its nodes. */
#include "guess/overlaps.h"

#include "guess/graft.h"

#include <math.h>

#define WEIGHT_INFLUENCE 0.05

static trie_node add_path(struct graft *graft, const struct survey *survey, sample_id sample,
                          struct shape shape)
{
    stack_id context = survey_prefix(survey, sample, shape.context);
    trie_node node = graft_add(graft, EMPTY_STACK, context, EMPTY_STACK);
    node = stacks_add_frame(graft->to, node, CONTEXT_END);
    return graft_add(graft, node, survey->profile->samples.at[sample].stack,
                     survey_prefix(survey, sample, shape.context + shape.is_marked));
}

static bool add_sample(struct overlaps *overlaps, sample_id sample, struct graft *graft)
{
    const struct evidence *evidence = overlaps->evidence;
    const rk_profile *profile = evidence->survey->profile;
    struct shape shape = survey_shape(evidence->survey, sample, evidence->context);
    if (!shape.depth)
        return true;
    struct body body = {.end = add_path(graft, evidence->survey, sample, shape),
                        .sample = sample,
                        .start = shape.context + shape.is_marked,
                        .standing = evidence_judge(evidence, shape)};
    uint32_t *first = &overlaps->trie.entries.at[body.end].mark;
    uint32_t id = body.next = *first;
    while (id && overlaps->bodies.at[id].standing != body.standing)
        id = overlaps->bodies.at[id].next;
    if (!id) {
        if (!vec_push(&overlaps->bodies, body))
            return false;
        id = *first = (uint32_t)overlaps->bodies.count - 1;
    }
    overlaps->bodies.at[id].weight += (float)evidence_weight(profile, sample);
    overlaps->body_of_sample[sample] = id;
    return !overlaps->trie.failed;
}

static bool build_trie(struct overlaps *overlaps)
{
    const struct survey *survey = overlaps->evidence->survey;
    struct graft graft;
    bool has_memory = graft_init(&graft, &survey->profile->stacks, &overlaps->trie);
    graft.names = survey->names;
    for (sample_id sample = 0; has_memory && sample < survey->profile->samples.count; sample++)
        has_memory = add_sample(overlaps, sample, &graft);
    graft_free(&graft);
    return has_memory;
}

/* Samples of one stack are far from independent. So each distinct stack counts as one, and its
 * weight adds only enough to tell between places that are otherwise alike. */
static void temper_weights(struct overlaps *overlaps)
{
    double total = 0;
    for (size_t id = 1; id < overlaps->bodies.count; id++)
        total += overlaps->bodies.at[id].weight;
    double mean = total > 0 ? total / (double)(overlaps->bodies.count - 1) : 1;
    for (size_t id = 1; id < overlaps->bodies.count; id++) {
        float *weight = &overlaps->bodies.at[id].weight;
        *weight = (float)(1 + log1p(*weight / mean) * WEIGHT_INFLUENCE);
    }
}

static bool is_better_donor(const struct overlaps *overlaps, uint32_t body, uint32_t than)
{
    const struct body *a = &overlaps->bodies.at[body];
    const struct body *b = &overlaps->bodies.at[than];
    return !than ||
           (a->standing != b->standing ? a->standing < b->standing : a->weight > b->weight);
}

static void weigh_nodes(struct overlaps *overlaps)
{
    for (uint32_t id = 1; id < overlaps->bodies.count; id++) {
        const struct body *body = &overlaps->bodies.at[id];
        struct node_facts *node = &overlaps->nodes[body->end];
        node->weight += body->weight;
        node->whole += body->standing == STANDING_WHOLE ? body->weight : 0;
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

bool overlaps_init(struct overlaps *overlaps, const struct evidence *evidence)
{
    const rk_profile *profile = evidence->survey->profile;
    *overlaps = (struct overlaps){.evidence = evidence};
    overlaps->body_of_sample = array_new(profile->samples.count, sizeof(uint32_t));
    if (!stacks_init(&overlaps->trie) || !overlaps->body_of_sample ||
        !vec_extend(&overlaps->bodies, 1) || !build_trie(overlaps))
        return false;

    overlaps->nodes = array_new(overlaps->trie.entries.count, sizeof *overlaps->nodes);
    overlaps->weight_inside = array_new(intern_count(&profile->symbols.strings), sizeof(float));
    if (!overlaps->nodes || !overlaps->weight_inside)
        return false;
    temper_weights(overlaps);
    weigh_nodes(overlaps);
    return describe_paths(overlaps) && measure_surprise(overlaps) && link_suffixes(overlaps) &&
           list_occurrences(overlaps);
}

void overlaps_free(struct overlaps *overlaps)
{
    stacks_free(&overlaps->trie);
    free(overlaps->nodes);
    vec_free(&overlaps->bodies);
    free(overlaps->body_of_sample);
    vec_free(&overlaps->powers);
    free(overlaps->weight_inside);
    groups_free(&overlaps->occurrences);
}
