/* Measures how unlikely each path of a trie is, from how often each function calls each other one.
 * Two stacks that share an unlikely path probably share their callers too. */
#include "guess/overlaps.h"

#include <math.h>

struct name_counts {
    uint32_t as_caller;
    uint32_t as_callee;
};

struct call {
    name_id caller;
    name_id callee;
    uint32_t count;
    float information;
    float caller_information;
};

struct calls {
    VEC(struct call) list; /* The first stands for no call, and has no information. */
    struct index index;
    struct name_counts *names;
};

/* Returns the call's id, or 0 when memory runs out. */
static uint32_t find_call(struct calls *calls, name_id caller, name_id callee)
{
    uint32_t hash = hash_pair(caller, callee);
    struct probe probe = index_probe(&calls->index, hash);
    for (uint32_t id; (id = probe_next(&probe));)
        if (calls->list.at[id].caller == caller && calls->list.at[id].callee == callee)
            return id;
    uint32_t id = (uint32_t)calls->list.count;
    bool is_added = vec_push(&calls->list, (struct call){.caller = caller, .callee = callee}) &&
                    index_add(&calls->index, hash, id);
    return is_added ? id : 0;
}

/* Finds the call that leads to each node. Every node that lends counts once, whatever its weight,
 * except in the tries that only regroup the profile's own fragments. */
static bool count_calls(struct calls *calls, const struct overlaps *overlaps)
{
    bool counts = overlaps->scope == SCOPE_NAMES || overlaps->scope == SCOPE_REFERENCE;
    for (trie_node id = 1; id < overlaps->trie.entries.count; id++) {
        __builtin_prefetch(&overlaps->trie.entries.at[parent_soon_up(&overlaps->trie, id)]);
        if (overlaps->nodes[id].depth < 2)
            continue;
        name_id caller = overlaps_name(overlaps, stacks_parent(&overlaps->trie, id));
        uint32_t call = find_call(calls, caller, overlaps_name(overlaps, id));
        if (!call)
            return false;
        overlaps->nodes[id].call = call;
        calls->list.at[call].count += counts && overlaps->nodes[id].donor;
    }
    return true;
}

static void rate_calls(struct calls *calls)
{
    for (const struct call *call = calls->list.at; call <= &vec_last(&calls->list); call++) {
        calls->names[call->caller].as_caller += call->count;
        calls->names[call->callee].as_callee += call->count;
    }
    for (struct call *call = calls->list.at + 1; call <= &vec_last(&calls->list); call++) {
        float count = (float)call->count;
        call->information = logf((float)calls->names[call->caller].as_caller / count);
        call->caller_information = logf((float)calls->names[call->callee].as_callee / count);
    }
}

static void add_up_paths(const struct calls *calls, struct overlaps *overlaps)
{
    for (trie_node id = 1; id < overlaps->trie.entries.count; id++) {
        __builtin_prefetch(&overlaps->nodes[parent_soon_up(&overlaps->trie, id)]);
        const struct node_facts *parent = &overlaps->nodes[stacks_parent(&overlaps->trie, id)];
        const struct call *call = &calls->list.at[overlaps->nodes[id].call];
        overlaps->nodes[id].information = parent->information + call->information;
        overlaps->nodes[id].caller_information =
            parent->caller_information + call->caller_information;
    }
}

bool measure_information(struct overlaps tries[SCOPE_COUNT])
{
    size_t names = tries[SCOPE_NAMES].fragments->sources->name_hashes.count;
    struct calls calls = {.names = array_new(names + 1, sizeof *calls.names)};
    bool has_memory = calls.names && vec_extend(&calls.list, 1);
    for (int scope = 0; has_memory && scope < SCOPE_COUNT; scope++)
        has_memory = count_calls(&calls, &tries[scope]);
    if (has_memory)
        rate_calls(&calls);
    for (int scope = 0; has_memory && scope < SCOPE_COUNT; scope++)
        add_up_paths(&calls, &tries[scope]);
    vec_free(&calls.list);
    index_free(&calls.index);
    free(calls.names);
    return has_memory;
}
