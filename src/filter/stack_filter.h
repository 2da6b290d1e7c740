/* What the filters make of one stack. */
#ifndef FILTER_STACK_FILTER_H
#define FILTER_STACK_FILTER_H

#include "filter/frame_rules.h"

#define ORIGIN_ADDED UINT32_MAX

/* A zeroed one is empty. */
struct filtered {
    id_vec frames;
    id_vec origins; /* Each frame's position in the old stack, or ORIGIN_ADDED. */
    struct buffer scratch;
};

void filtered_free(struct filtered *filtered);

/* Filters a sample whose stack is in `stacks`. Returns the step that drops it, or else STEP_COUNT.
 * STEP_HIDE means that no frame of its own is left: its weight still stays, under "[no stack]". */
enum filter_step filter_stack(struct frame_rules *rules, const struct stacks *stacks,
                              struct sample sample, struct filtered *filtered);

#endif
