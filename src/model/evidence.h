/* What a recording says about its stacks beyond their names, which only repair uses.
 *
 * All of it grows with the distinct samples, and not with the length of the recording. */
#ifndef MODEL_EVIDENCE_H
#define MODEL_EVIDENCE_H

#include "model/stacks.h"
#include "model/timeline.h"

/* Where a frame was in the thread's memory. Either is 0 if it is not known. */
struct frame_address {
    uint64_t return_address; /* Where the frame goes on when its callee returns. 0 for a leaf. */
    uint64_t stack_pointer;  /* At the time of that call. Inlined frames share their host's. */
};

/* The addresses of a stack's frames: an entry in the evidence's own prefix table, or 0. */
typedef uint32_t addresses_id;

/* A short period in which a sample was seen. A long recording gets longer periods, not more. */
struct period {
    int64_t time;   /* When the sample was first seen in it. */
    int64_t amount; /* How often, or for how long, the sample was seen in it. */
    uint32_t sample;
};

struct sample_evidence {
    bool is_kept;
    struct intern addresses;      /* Each struct frame_address. */
    struct stacks address_stacks; /* Its frames are ids of those. */
    VEC(struct period) periods;
    struct index period_index; /* Finds each period, as 1 + its index, while they are added. */
    int doublings;             /* How often the periods have been made twice as long. */
};

void sample_evidence_free(struct sample_evidence *evidence);

/* Takes the address of each frame that follows a stack's context and marker, callers first. */
addresses_id evidence_add_addresses(rk_profile *profile, const struct frame_address *addresses,
                                    size_t count);

/* The address of the last frame. stacks_parent() on `address_stacks` leads to its callers. */
struct frame_address evidence_leaf_address(const rk_profile *profile, addresses_id id);

/* Copies a stack's addresses from another profile. */
addresses_id evidence_copy_addresses(rk_profile *profile, const rk_profile *from, addresses_id id);

/* Records that a sample was seen at an instant, or throughout an interval. */
void evidence_add_time(rk_profile *profile, uint32_t sample, struct interval time);

/* Copies the periods of other evidence, whose sample N is `new_samples[N]` in this profile. A
 * sample that maps to UINT32_MAX is left out. */
void evidence_copy_times(rk_profile *profile, const struct sample_evidence *from,
                         const uint32_t *new_samples);

/* Frees the periods, once repair has used them. */
void evidence_forget_times(struct sample_evidence *evidence);

/* Counts every time from a new origin. */
void evidence_shift_times(struct sample_evidence *evidence, int64_t origin);

#endif
