#include "model/calls.h"

#include "model/paths.h"

/* How many calls of a function are on the path that is being walked. */
struct open_calls {
    uint32_t all;
    uint32_t recorded;
};

struct visit {
    stack_id stack;
    uint32_t next_child;
};

struct walk {
    const struct calls *calls;
    struct open_calls *open;
    struct groups children;
    VEC(struct visit) path;
};

static bool is_recorded(const struct walk *walk, stack_id stack)
{
    return !frame_is_guessed(stacks_leaf(&walk->calls->profile->stacks, stack));
}

static bool enter(struct walk *walk, stack_id stack)
{
    struct call *call = &walk->calls->at[stack];
    struct open_calls *open = &walk->open[call->function];
    if (stack != EMPTY_STACK) {
        call->is_outermost = open->all++ == 0;
        call->is_outermost_recorded = is_recorded(walk, stack) && open->recorded++ == 0;
    }
    return vec_push(&walk->path, (struct visit){stack, walk->children.starts[stack]});
}

static bool find_outermost_calls(const struct calls *calls)
{
    struct walk walk = {calls, .open = array_new(calls->function_count, sizeof *walk.open)};
    bool has_memory = walk.open && group_children(&walk.children, &calls->profile->stacks) &&
                      enter(&walk, EMPTY_STACK);
    while (has_memory && walk.path.count) {
        struct visit *visit = &vec_last(&walk.path);
        if (visit->next_child < walk.children.starts[visit->stack + 1]) {
            has_memory = enter(&walk, walk.children.ids[visit->next_child++]);
            continue;
        }
        struct open_calls *open = &walk.open[calls->at[visit->stack].function];
        open->all--;
        open->recorded -= is_recorded(&walk, visit->stack);
        walk.path.count--;
    }
    free(walk.open);
    groups_free(&walk.children);
    vec_free(&walk.path);
    return has_memory;
}

bool calls_init(struct calls *calls, const rk_profile *profile, const uint32_t *function_of_name)
{
    size_t stacks = profile->stacks.entries.count;
    size_t functions = intern_count(&profile->symbols.strings);
    *calls = (struct calls){
        .profile = profile,
        .at = array_new(stacks, sizeof *calls->at),
        .function_count = functions,
        .below = array_new(stacks, sizeof *calls->below),
        .own = array_new(functions, sizeof *calls->own),
        .total = array_new(functions, sizeof *calls->total),
        .recorded = array_new(functions, sizeof *calls->recorded),
    };
    string_id *names = names_of_locations(&profile->symbols);
    bool has_memory =
        names && calls->at && calls->below && calls->own && calls->total && calls->recorded;
    for (stack_id id = 1; has_memory && id < stacks; id++) {
        string_id name = names[frame_location(stacks_leaf(&profile->stacks, id))];
        calls->at[id].function = function_of_name ? function_of_name[name] : name;
    }
    free(names);
    return has_memory && find_outermost_calls(calls);
}

void calls_free(struct calls *calls)
{
    free(calls->at);
    free(calls->below);
    free(calls->own);
    free(calls->total);
    free(calls->recorded);
}

void calls_sum(const struct calls *calls, int column, int sign, const bool *is_left_out)
{
    const rk_profile *profile = calls->profile;
    memset(calls->below, 0, profile->stacks.entries.count * sizeof *calls->below);
    memset(calls->own, 0, calls->function_count * sizeof *calls->own);
    memset(calls->total, 0, calls->function_count * sizeof *calls->total);
    memset(calls->recorded, 0, calls->function_count * sizeof *calls->recorded);

    const int64_vec *values = &profile->columns.at[column].values;
    for (sample_id id = 0; id < values->count; id++) {
        stack_id stack = profile->samples.at[id].stack;
        int64_t value = is_left_out && is_left_out[id] ? 0 : MAX(sign * values->at[id], 0);
        calls->below[stack] += value;
        calls->own[calls->at[stack].function] += value;
    }
    for (stack_id id = (stack_id)profile->stacks.entries.count - 1; id > 0; id--) {
        struct call call = calls->at[id];
        int64_t weight = calls->below[id];
        calls->below[stacks_parent(&profile->stacks, id)] += weight;
        calls->total[call.function] += call.is_outermost ? weight : 0;
        calls->recorded[call.function] += call.is_outermost_recorded ? weight : 0;
    }
}
