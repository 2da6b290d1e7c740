/* Pairing the events that begin and end calls.
 *
 * In a sound file an end closes the innermost open call. But writers lose ends, and sort events of
 * one time into any order, so an end that has a name closes the latest open call of that name. */
#ifndef COLLAPSE_COMMON_MARKS_H
#define COLLAPSE_COMMON_MARKS_H

#include "collapse/common/calls.h"

struct mark {
    struct call call; /* Its start is the mark's time, and its rank the mark's place in the file. */
    uint32_t key;     /* Only marks with one key pair up. */
    uint32_t name;    /* Any id, or 0 for none. */
    bool is_end;
};

typedef VEC(struct mark) mark_vec;

/* What an end does if no call of its name is open. */
enum unmatched_end {
    CLOSES_INNERMOST, /* In formats where the name of an end is only a comment. */
    AWAITS_BEGINNING  /* It closes one that follows it at the same time, or nothing. */
};

struct unpaired {
    size_t ends;
    size_t beginnings; /* Those that were ended with their callers. Any others end at NO_TIME. */
};

/* Reorders and changes the marks, and adds a call for each beginning. */
struct unpaired pair_marks(rk_profile *profile, mark_vec *marks, enum unmatched_end rule,
                           call_vec *calls);

#endif
