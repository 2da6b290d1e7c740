/* How surprising each path of the trie is, judged by how often each function calls each other.
 * Every node counts once, whatever its weight. */
#include "guess/overlaps.h"

#include <math.h>

struct name_counts {
    uint32_t as_caller;
    uint32_t as_callee;
};

struct call {
    string_id caller;
    string_id callee;
    uint32_t count;
    float information;
    float information_upwards;
};

struct calls {
    VEC(struct call) list; /* From 1. */
    struct index index;
    struct name_counts *names;
};

/* Returns the call's id, or 0 when memory runs out. */
static uint32_t count_call(struct calls *calls, string_id caller, string_id callee)
{
    uint32_t hash = hash_pair(caller, callee);
    struct probe probe = index_probe(&calls->index, hash);
    uint32_t id = probe_next(&probe);
    while (id && (calls->list.at[id].caller != caller || calls->list.at[id].callee != callee))
        id = probe_next(&probe);
    if (!id) {
        id = (uint32_t)calls->list.count;
        if (!vec_push(&calls->list, (struct call){.caller = caller, .callee = callee}) ||
            !index_add(&calls->index, hash, id))
            return 0;
    }
    calls->list.at[id].count++;
    calls->names[caller].as_caller++;
    calls->names[callee].as_callee++;
    return id;
}

static void rate_calls(struct calls *calls)
{
    for (size_t id = 1; id < calls->list.count; id++) {
        struct call *call = &calls->list.at[id];
        float count = (float)call->count;
        call->information = logf((float)calls->names[call->caller].as_caller / count);
        call->information_upwards = logf((float)calls->names[call->callee].as_callee / count);
    }
}

bool measure_information(struct overlaps *overlaps)
{
    const struct stacks *trie = &overlaps->trie;
    size_t names = intern_count(&overlaps->truncation->summary->profile->symbols.strings);
    struct calls calls = {.names = array_new(names, sizeof *calls.names)};
    uint32_t *call_of_node = array_new(trie->entries.count, sizeof *call_of_node);
    bool has_memory = calls.names && call_of_node && vec_extend(&calls.list, 1);
    for (trie_node id = 1; has_memory && id < trie->entries.count; id++) {
        if (overlaps->nodes[id].depth > 1) {
            string_id caller = stacks_leaf(trie, stacks_parent(trie, id));
            call_of_node[id] = count_call(&calls, caller, stacks_leaf(trie, id));
            has_memory = call_of_node[id];
        }
    }
    if (has_memory)
        rate_calls(&calls);
    for (trie_node id = 1; has_memory && id < trie->entries.count; id++) {
        const struct node_facts *parent = &overlaps->nodes[stacks_parent(trie, id)];
        const struct call *call = &calls.list.at[call_of_node[id]];
        overlaps->nodes[id].information = parent->information + call->information;
        overlaps->nodes[id].information_upwards =
            parent->information_upwards + call->information_upwards;
    }
    vec_free(&calls.list);
    index_free(&calls.index);
    free(calls.names);
    free(call_of_node);
    return has_memory;
}
