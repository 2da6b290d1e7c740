/* The samples of one chunk, decoded without touching the profile, so on any thread. */
#ifndef COLLAPSE_FORMATS_JFR_EVENTS_H
#define COLLAPSE_FORMATS_JFR_EVENTS_H

#include "collapse/formats/jfr/chunk.h"
#include "collapse/formats/jfr/constants.h"
#include "collapse/formats/jfr/sample_types.h"

/* All that tells one sample from another. It is compared as bytes. */
struct jfr_sample_key {
    uint32_t type;
    constant_id stack;
    constant_id thread;
    constant_id state;
    constant_id class;
};

/* The sum of the events that have one key. */
struct jfr_sample {
    struct jfr_sample_key key;
    int64_t weight;
    int64_t events;
    int64_t first_start;
    int64_t last_start;
    int64_t first_weight;
    bool starts_early; /* Its first event may weigh what came before the recording. */
};

struct jfr_event {
    size_t sample;
    int64_t weight;
    struct interval time;
};

/* What async-profiler says that it was asked to sample. It says so only in its first chunk. */
struct jfr_settings {
    bool are_stated;
    char event[80];
    int64_t interval;      /* In nanoseconds, or 0 for the default. */
    int64_t wall_interval; /* The same. */
    bool has_wall;         /* It sampled the wall clock, perhaps beside the event. */
};

struct jfr_events {
    VEC(struct jfr_sample) samples;
    struct index samples_by_key;
    bool keeps_each;
    VEC(struct jfr_event) each; /* Only if `keeps_each`. Otherwise the sums are enough. */
    id_vec started_threads;
    struct jfr_settings settings;
    int64_t
        periods[JFR_SAMPLE_TYPES]; /* Of the JDK's samplers, in nanoseconds, or 0 if unstated. */
    jfr_type_set undecoded;        /* The types whose events were not needed. */
    uint64_t lost_samples;
    uint64_t lost_bytes;
    bool failed; /* Memory ran out. */
};

/* Returns NULL, or what is damaged, as a clause. */
const char *jfr_read_events(struct jfr_events *events, const struct jfr_chunk *chunk,
                            const struct chunk_header *header, const rk_collapse_options *options);
void jfr_events_free(struct jfr_events *events);

#endif
