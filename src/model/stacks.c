#include "model/stacks.h"

bool stacks_init(struct stacks *stacks)
{
    *stacks = (struct stacks){0};
    stacks->failed = !vec_extend(&stacks->entries, 1);
    return !stacks->failed;
}

void stacks_free(struct stacks *stacks)
{
    vec_free(&stacks->entries);
    index_free(&stacks->branches);
}

/* Adds frames of which the first, and so all, are known to be new. */
static stack_id add_chain(struct stacks *stacks, stack_id parent, const frame_id *frames,
                          size_t count)
{
    size_t first = stacks->entries.count;
    bool is_branch = (size_t)parent + 1 != first;
    if (count > UINT32_MAX - first || !vec_reserve(&stacks->entries, first + count) ||
        (is_branch &&
         !index_add(&stacks->branches, hash_pair(parent, frames[0]), (stack_id)first))) {
        stacks->failed = true;
        return EMPTY_STACK;
    }
    for (size_t i = 0; i < count; i++) {
        stacks->entries.at[first + i] = (struct stack_entry){parent, frames[i], 0};
        parent = (stack_id)(first + i);
    }
    stacks->entries.count += count;
    return parent;
}

stack_id stacks_add(struct stacks *stacks, stack_id parent, const frame_id *frames, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        stack_id child = stacks_find(stacks, parent, frames[i]);
        if (!child)
            return add_chain(stacks, parent, frames + i, count - i);
        parent = child;
    }
    return parent;
}

size_t stacks_depth(const struct stacks *stacks, stack_id stack)
{
    size_t depth = 0;
    for (; stack; stack = stacks_parent(stacks, stack))
        depth++;
    return depth;
}

bool stacks_frames(const struct stacks *stacks, stack_id stack, id_vec *frames)
{
    frames->count = 0;
    for (; stack; stack = stacks_parent(stacks, stack))
        if (!vec_push(frames, stacks_leaf(stacks, stack)))
            return false;
    ids_reverse(frames->at, frames->count);
    return true;
}

static string_id leaf_name(const struct stacks *stacks, const struct symbols *symbols,
                           stack_id stack)
{
    return symbols_name_id(symbols, frame_location(stacks_leaf(stacks, stack)));
}

size_t stacks_shared_names(const struct stacks *stacks, const struct symbols *symbols, stack_id a,
                           stack_id b)
{
    size_t depth = stacks_depth(stacks, a);
    size_t depth_of_b = stacks_depth(stacks, b);
    for (; depth > depth_of_b; depth--)
        a = stacks_parent(stacks, a);
    for (; depth_of_b > depth; depth_of_b--)
        b = stacks_parent(stacks, b);

    size_t shared = depth;
    for (; a != b; depth--) {
        if (leaf_name(stacks, symbols, a) != leaf_name(stacks, symbols, b))
            shared = depth - 1;
        a = stacks_parent(stacks, a);
        b = stacks_parent(stacks, b);
    }
    return shared;
}
