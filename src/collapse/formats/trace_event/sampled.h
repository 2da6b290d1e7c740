/* The samples in a trace: V8 profiles, which come in chunks, and samples that name an entry of the
 * "stackFrames" map. */
#ifndef COLLAPSE_FORMATS_TRACE_EVENT_SAMPLED_H
#define COLLAPSE_FORMATS_TRACE_EVENT_SAMPLED_H

#include "collapse/common/node_table.h"
#include "collapse/formats/trace_event/event.h"
#include "collapse/formats/trace_event/threads.h"
#include "collapse/formats/v8/samples.h"

struct profile_chunk {
    struct v8_profile v8;
    int64_t time;
    uint64_t number;
    uint32_t profile;
    thread_id thread;
    uint32_t rank;  /* Where two profiles of a thread overlap, the lower is used. */
    bool is_header; /* Only this is sure to come from the thread that was sampled. */
};

struct frame_sample {
    int64_t time;
    uint64_t number;
    struct decimal weight;
    string_id frame;
    thread_id thread;
};

/* Zeroed but for `frames.reading`, it is empty. */
struct sampled {
    struct node_table frames;
    id_vec frame_parents; /* The id that each frame gives, or 0. */
    VEC(struct frame_sample) frame_samples;
    VEC(struct profile_chunk) chunks;
    struct intern profile_keys;
    bool has_v8_samples;
};

void sampled_free(struct sampled *sampled);

/* Reads the "stackFrames" map under the cursor. */
void sampled_read_frames(struct sampled *sampled, struct json *json);

/* Whether an event is for sampled_add_chunk(), which takes its V8 data from it. */
bool is_profile_chunk(const struct event *event);
void sampled_add_chunk(struct sampled *sampled, struct event *event, thread_id thread);

void sampled_add_frame_sample(struct sampled *sampled, const struct event *event, thread_id thread);

/* Adds them all to the profile, one thread after another. */
void sampled_finish(struct sampled *sampled, const struct threads *threads,
                    struct v8_output *output);

#endif
