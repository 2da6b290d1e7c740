/* The profiles of a speedscope file that share a column: their common axis, and their threads. */
#ifndef COLLAPSE_FORMATS_SPEEDSCOPE_GROUP_H
#define COLLAPSE_FORMATS_SPEEDSCOPE_GROUP_H

#include "collapse/common/call_lanes.h"
#include "collapse/formats/speedscope/parse.h"

struct group {
    struct reading *reading;
    const struct speedscope *file;
    int column;
    size_t size;
    bool measures_time;
    bool is_placed;        /* Its samples get a place on the timeline. */
    struct decimal origin; /* Where the first of its profiles starts. */
    int scale;             /* The most decimal places that any of its events has. */
};

struct group group_of_column(struct reading *reading, const struct speedscope *file, int column);

/* A value on the group's axis, counted from the origin at the group's scale. If it does not fit,
 * the profile has a fault. */
int64_t group_offset(const struct group *group, struct decimal value);

/* The same on the timeline. */
int64_t group_ticks(const struct group *group, struct decimal value);

/* A call_thread_fn for a group, which numbers threads by the position of their profile. */
struct call_thread group_describe_thread(const void *source, uint32_t position);

#endif
