/* Filling a profile with samples as a profiler took them. Readers and the public builder both do
 * it this way: they add every sample, choose the sample type, and finish. */
#ifndef MODEL_RECORDING_H
#define MODEL_RECORDING_H

#include "model/profile.h"

/* All that is known of one sample. Only the values are needed, and the rest may be zero. What the
 * profile was not asked to keep is dropped, so a reader gives all that it has. */
struct observation {
    struct sample sample; /* An empty stack becomes "[no stack]". */

    const struct decimal *values; /* One for each of `value_count` columns from `first_column`. */
    size_t value_count;
    int first_column;

    enum timing timing;
    /* On any clock that all of the file's threads share. The length of an instant is the time that
     * it stands for, or 0 to have that estimated from the gaps between samples. */
    struct interval time;
    uint32_t continues; /* For TIMING_CALLS, as in a step. Those must come in time order. */
    bool limits_calls;  /* With another timing, `continues` is the most frames that can go on. */
};

/* The observation of a sample that has just one value, in the first column. */
#define WEIGHED(of_sample, value)                                                                  \
    (&(struct observation){                                                                        \
        .sample = (of_sample), .values = (struct decimal[]){(value)}, .value_count = 1})

void recording_add(rk_profile *profile, const struct observation *observation);

struct recording_traits {
    bool splits_samples; /* A sample that repeats the last one's stack is a new call of its leaf. */
    bool interleaves_types; /* Each sample type has samples of its own, as perf's events do. */
    bool counts_from_start; /* Its times already count from the recording's start. */
    bool knows_calls;       /* Every step already says which calls go on. */
};

/* Counts times from the recording's start, puts each lane in time order, and works out which calls
 * go on from step to step. */
void recording_finish(rk_profile *profile, struct recording_traits traits);

#endif
