#include "guess/frame_names.h"

bool add_frame_names(id_vec *names, const struct fragments *fragments, fragment_id id,
                     uint32_t count)
{
    const struct source *source = fragment_source(fragments, id);
    const struct stacks *stacks = &source->profile->stacks;
    if (!vec_reserve(names, names->count + count))
        return false;
    stack_id stack = fragment_sample(fragments, id)->stack;
    for (uint32_t at = fragment_depth(fragments, id); at-- > 0;) {
        if (at < count)
            names->at[names->count + at] = source->names[stacks_leaf(stacks, stack)];
        stack = stacks_parent(stacks, stack);
    }
    names->count += count;
    return true;
}
