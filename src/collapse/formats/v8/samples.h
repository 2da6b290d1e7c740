/* From a V8 CPU profile to samples, each weighed by the time until the next. */
#ifndef COLLAPSE_FORMATS_V8_SAMPLES_H
#define COLLAPSE_FORMATS_V8_SAMPLES_H

#include "collapse/formats/v8/parse.h"

/* Where the samples of one or more profiles go. */
struct v8_output {
    struct reading *reading;
    int time_column;  /* The column after it counts the samples. */
    bool is_charted;  /* If not, they get no steps. */
    stack_id context; /* A frame to start each stack with, or none. */
    uint64_t idle_samples;
};

#define V8_TIME_TYPE "cpu"
#define V8_COUNT_TYPE "samples"

/* Adds the two columns, and returns the first. */
int v8_add_columns(rk_profile *profile);

void v8_add_samples(struct v8_output *output, const struct v8_profile *profile);

/* Makes the time weigh the profile, or the count if no time is known, and notes what is hidden. */
void v8_choose(const struct v8_output *output);

#endif
