/* When, and on which thread, a profile's samples were taken.
 *
 * The profile keeps its steps only for a chart, or to select a range of time. Time is not a sample
 * type: a step has its weights in the columns, and apart from them a start and a length. */
#ifndef MODEL_TIMELINE_H
#define MODEL_TIMELINE_H

#include "model/symbols.h"
#include "util/number.h"

#include <rekindle/profile.h>

/* An index into the timeline's threads. It is 0 in a profile that has none. */
typedef uint32_t lane_id;

#define NO_ID (-1)

/* A thread, which a chart draws as a lane. Any of the three may be unknown: 0 or NO_ID. */
struct lane {
    string_id name;
    int64_t process_id;
    int64_t thread_id;
    int64_t recording_length; /* Of the file that it came from, in ticks, if steps have times. */
};

/* How a profiler names a thread. One with ids is known by them, and keeps its latest name. */
struct thread_facts {
    struct span name;
    int64_t process_id;
    int64_t thread_id;
    /* Tells apart lanes that are otherwise alike: the idle task of each processor, or calls that
     * overlap on one thread. */
    uint64_t part;
};

/* In ticks of the timeline. */
struct interval {
    int64_t start;
    int64_t length;
};

enum timing {
    TIMING_NONE,    /* Only its place in the order is known. */
    TIMING_INSTANT, /* A sample that is selected by its start alone. Its length is for drawing. */
    TIMING_SPAN,    /* A sample that stands for all of its interval, and can be clipped. */
    TIMING_CALLS    /* The same for traced calls, where the reader knows which of them go on. */
};

/* A sample in its place. Each lane's steps are in time order, and do not overlap. */
struct step {
    uint32_t sample;
    lane_id lane;
    uint32_t continues; /* Leading frames that are the same calls as in the lane's last step. */
    uint32_t timing;
};

struct timeline {
    bool is_kept; /* Each sample that is added gets a step. */
    VEC(struct lane) lanes;
    struct intern thread_keys;
    id_vec lanes_of_keys;

    /* A tick is a nanosecond. But a trace may run along another axis, such as bytes: this is then
     * its unit, of which a tick is a millionth. */
    string_id other_unit;
    bool has_extent;
    struct interval extent;     /* The whole recording. It starts at 0 once reading is over. */
    VEC(struct interval) times; /* For each step, or for none. */
};

void timeline_free(struct timeline *timeline);

/* The lane of that thread, which is added if it is new. */
lane_id timeline_add_thread(rk_profile *profile, const struct thread_facts *thread);

/* A lane's thread, of which nothing is known if the format has no threads. */
struct lane timeline_lane(const rk_profile *profile, lane_id lane);

/* Whether any lane has a name or an id. */
bool timeline_has_threads(const rk_profile *profile);

/* "worker (11)", or as much of that as is known, which may be nothing. */
void timeline_describe_lane(const rk_profile *profile, lane_id lane, struct buffer *text);

/* Widens the recording to hold an interval, such as the one that the file's header states. */
void timeline_extend(rk_profile *profile, struct interval interval);

/* Tells the lanes how long their recording is, which a later merge would hide. */
void timeline_close(rk_profile *profile);

/* Whether the recording is placed in time, whether or not its steps were kept. */
bool timeline_has_clock(const rk_profile *profile);

/* An amount of a column's unit as ticks. A unit that is not of time becomes the timeline's own. */
int64_t timeline_ticks(rk_profile *profile, struct decimal amount, int column);

/* How many ticks one of a column's digits is, or 0 if it does not measure the timeline's axis. */
double timeline_ticks_per_digit(const rk_profile *profile, int column);

/* Keeps the steps with these indexes, in this order, with their times and values. */
void timeline_keep_steps(rk_profile *profile, const uint32_t *indexes, size_t count);

#endif
