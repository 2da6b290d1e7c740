/* Turning a chunk's constants into the profile's stacks, lanes and labels. */
#ifndef COLLAPSE_FORMATS_JFR_RESOLVE_H
#define COLLAPSE_FORMATS_JFR_RESOLVE_H

#include "collapse/formats/jfr/events.h"
#include "collapse/formats/jfr/traces.h"

struct jfr_resolver {
    struct reading *reading;
    const struct jfr_chunk *chunk;
    const struct jfr_traces *traces;
    bool is_async_profiler; /* That, or a profiler made from it, wrote the chunk. */
    bool has_default_state; /* The chunk knows async-profiler's state for samples of CPU time. */
    bool puts_thread_at_root;
    bool puts_class_at_leaf;
    struct jfr_resolved *resolved; /* For each constant. */
    location_id *locations;        /* For each frame. */
    struct buffer text;
    struct buffer name;
};

/* Returns false when memory runs out. Either way, release it with jfr_resolver_free(). */
bool jfr_resolver_init(struct jfr_resolver *resolver, struct reading *reading,
                       const struct jfr_chunk *chunk, const struct jfr_traces *traces);
void jfr_resolver_free(struct jfr_resolver *resolver);

struct sample jfr_resolve_sample(struct jfr_resolver *resolver, const struct jfr_sample_key *key);

/* The name of a thread state or a frame type, which lasts as long as the profile. */
struct span jfr_resolve_name(struct jfr_resolver *resolver, constant_id id);

#endif
