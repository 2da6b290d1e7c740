/* The samples that one worker has parsed from one block, before they join the profile.
 * A zeroed one is empty. */
#ifndef COLLAPSE_COMMON_PARSED_H
#define COLLAPSE_COMMON_PARSED_H

#include "collapse/reading.h"
#include "util/digests.h"

/* So many texts are hashed before the first is looked up. */
enum { LOOKUP_GROUP = 64 };

struct hashed_text {
    struct span text;
    struct digest digest;
};

struct record {
    uint32_t first_frame;
    uint32_t depth;
    uint32_t first_value;
    uint32_t tag;         /* The reader's own. */
    struct sample sample; /* Its stack is set by parsed_resolve(). */
};

struct parsed {
    struct symbols symbols;  /* The worker's own, kept from block to block. */
    bool has_bare_names;     /* Its frames are strings of those, and not locations. */
    id_vec translations;     /* Each of them, as the profile's location. */
    id_vec frames;           /* Root first in each record. */
    struct digests name_ids; /* A faster way to its strings. */
    struct hashed_text names[LOOKUP_GROUP]; /* Pushed, but not yet looked up. */
    size_t name_count;
    VEC(struct decimal) values;
    VEC(struct record) records;
    struct damage damage; /* With lines counted from the start of the block. */
    bool failed;
};

void parsed_free(struct parsed *parsed);

/* Forgets the last block. */
void parsed_clear(struct parsed *parsed);

static inline void parsed_push_frame(struct parsed *parsed, location_id location)
{
    parsed->failed |= !vec_push(&parsed->frames, location);
}

/* Turns the waiting names into frames. Call it before the block that they point into goes. */
void parsed_flush_names(struct parsed *parsed);

/* For readers whose frames are bare names, and come root first. An empty name is no frame. */
static inline void parsed_push_name(struct parsed *parsed, struct span name)
{
    parsed->names[parsed->name_count] =
        (struct hashed_text){name, digests_prepare(&parsed->name_ids, name)};
    parsed->name_count += name.size > 0;
    if (parsed->name_count == LOOKUP_GROUP)
        parsed_flush_names(parsed);
}

/* Makes a record of the frames pushed since the last one. */
void parsed_add_record(struct parsed *parsed, struct record record, enum frame_order order,
                       const struct decimal *values, size_t count);

/* Adds the records' stacks to the profile, and the damage to the reading's. */
rk_status parsed_resolve(struct parsed *parsed, struct reading *reading);

#endif
