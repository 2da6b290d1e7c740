/* Puts records in time order.
 *
 * Each processor has a buffer of its own, and perf empties them in rounds. When a round ends, no
 * record still to come can be earlier than the latest of the round before. */
#ifndef COLLAPSE_FORMATS_PERF_DATA_ORDER_H
#define COLLAPSE_FORMATS_PERF_DATA_ORDER_H

#include "collapse/formats/perf_data/abi.h"
#include "util/vec.h"

/* A copy of a record, for free(). */
struct held_record {
    struct perf_record record;
    char content[];
};

struct waiting_record {
    uint64_t time;
    uint64_t arrival;
    struct held_record *held;
};

/* A zeroed queue is empty. */
struct record_queue {
    VEC(struct waiting_record) records;
    size_t taken;    /* Those before this are gone, */
    size_t released; /* and those from there to here are in their final order. */
    size_t bytes;
    uint64_t arrivals;
    uint64_t latest;
    uint64_t latest_of_last_round;
};

void queue_free(struct record_queue *queue);

/* Copies a record. Returns false when memory runs out. Call it only when none is left to take. */
bool queue_add(struct record_queue *queue, const struct perf_record *record, uint64_t time);

void queue_end_round(struct record_queue *queue);
void queue_release_all(struct record_queue *queue);

/* The next record whose place is certain, which the caller frees, or NULL. */
struct held_record *queue_take(struct record_queue *queue);

#endif
