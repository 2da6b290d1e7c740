/* Adding the samples of one chunk after another to the profile. */
#ifndef COLLAPSE_FORMATS_JFR_SAMPLES_H
#define COLLAPSE_FORMATS_JFR_SAMPLES_H

#include "collapse/formats/jfr/first_allocations.h"
#include "collapse/formats/jfr/traces.h"

/* All that a worker has made of one chunk. */
struct jfr_decoded {
    struct chunk_header header;
    struct jfr_chunk chunk;
    struct jfr_events events;
    struct jfr_traces traces;
};

/* What lasts from chunk to chunk. */
struct jfr_recording {
    struct reading *reading;
    struct jfr_settings settings;
    int64_t periods[JFR_SAMPLE_TYPES]; /* The latest that a chunk has stated. */
    struct first_allocations first_allocations;
    bool drops_first_allocations;
    jfr_type_set undecoded;
    bool has_cpu_samples;
    bool has_running_samples; /* Wall-clock samples were given in place of the type "cpu". */
    uint64_t lost_samples;
    uint64_t lost_bytes;
};

void jfr_add_samples(struct jfr_recording *recording, struct jfr_decoded *decoded);

/* Settles the sample types, and tells the user what they need to know of them. */
rk_status jfr_finish_samples(struct jfr_recording *recording);

#endif
