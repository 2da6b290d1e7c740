/* The sample types of a recording, and the events that each is made of. */
#ifndef COLLAPSE_FORMATS_JFR_SAMPLE_TYPES_H
#define COLLAPSE_FORMATS_JFR_SAMPLE_TYPES_H

#include "collapse/reading.h"

/* The default is the first that has samples. */
enum jfr_sample_type {
    JFR_CPU,
    JFR_CPU_TIME,
    JFR_DATADOG_CPU,
    JFR_WALL,
    JFR_DATADOG_WALL,
    JFR_NATIVE,
    JFR_ALLOC,
    JFR_ALLOC_SAMPLE,
    JFR_DATADOG_ALLOC,
    JFR_LOCK,
    JFR_PARK,
    JFR_LIVE,
    JFR_DATADOG_LIVE,
    JFR_MALLOC,
    JFR_SAMPLE_TYPES,

    /* Events that are not samples, but say how to take them. */
    JFR_SETTING = JFR_SAMPLE_TYPES,
    JFR_THREAD_START,
    JFR_LOST_SAMPLES,
    JFR_LOST_BYTES
};

enum jfr_weighing {
    WEIGH_ONE,
    WEIGH_SAMPLES,
    WEIGH_WEIGHT,
    WEIGH_SIZE, /* The size of the buffer that the allocation began, or else its own. */
    WEIGH_SCALED_SIZE,
    WEIGH_DURATION
};

struct jfr_event_rule {
    const char *event;
    enum jfr_sample_type type;
    enum jfr_weighing weighing;
};

/* NULL for an event that is not used. */
const struct jfr_event_rule *jfr_rule_for(struct span event);

/* A bit for each type. */
typedef uint32_t jfr_type_set;

static inline jfr_type_set jfr_type_bit(enum jfr_sample_type type)
{
    return 1U << type;
}

/* The types whose events must be decoded, in a chunk that has events of these. */
jfr_type_set jfr_needed_types(const rk_collapse_options *options, jfr_type_set present);

/* While a recording is read, each type has two columns: its weights, and then its events. */
void jfr_add_columns(rk_profile *profile);

static inline int jfr_column(enum jfr_sample_type type)
{
    return 2 * (int)type;
}

/* Keeps the types that have samples, and the count of the chosen one's events as "samples".
 * `undecoded` are types that have events which were not needed. */
rk_status jfr_settle_columns(struct reading *reading, jfr_type_set undecoded);

#endif
