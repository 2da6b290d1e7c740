#include "guess/graft.h"

struct graft_copy {
    stack_id base;
    stack_id top;
    stack_id result;
};

bool graft_init(struct graft *graft, const struct stacks *from, struct stacks *to)
{
    *graft = (struct graft){.from = from, .to = to};
    graft->known = array_new(from->entries.count, sizeof *graft->known);
    return graft->known;
}

void graft_free(struct graft *graft)
{
    free(graft->known);
    vec_free(&graft->uncopied);
}

void graft_prefetch(const struct graft *graft, stack_id stack)
{
    /* An entry's callers mostly lie just before it. */
    enum { LINES = 3, ENTRIES_PER_LINE = 5 };
    for (int line = 0; line < LINES; line++, stack -= MIN(stack, ENTRIES_PER_LINE)) {
        __builtin_prefetch(&graft->from->entries.at[stack]);
        __builtin_prefetch(&graft->known[stack]);
    }
}

stack_id graft_add(struct graft *graft, stack_id base, stack_id stack, stack_id top)
{
    stack_id result = base;
    id_vec *uncopied = &graft->uncopied;
    for (; stack != top; stack = stacks_parent(graft->from, stack)) {
        const struct graft_copy *known = &graft->known[stack];
        if (known->result && known->base == base && known->top == top) {
            result = known->result;
            break;
        }
        graft->to->failed |= !vec_push(uncopied, stack);
    }
    while (uncopied->count) {
        stack = uncopied->at[--uncopied->count];
        frame_id frame = stacks_leaf(graft->from, stack);
        frame = graft->names ? graft->names[frame_location(frame)] : frame;
        result = stacks_add_frame(graft->to, result, frame);
        graft->known[stack] = (struct graft_copy){base, top, result};
    }
    return result;
}
