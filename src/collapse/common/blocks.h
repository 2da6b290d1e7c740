/* Reading on several threads.
 *
 * Each worker takes a block and parses it on its own, then waits for its turn to commit the result
 * to the profile. Turns go in the order of the blocks, so the profile, ids included, is the same at
 * any number of threads. */
#ifndef COLLAPSE_COMMON_BLOCKS_H
#define COLLAPSE_COMMON_BLOCKS_H

#include "collapse/reading.h"

/* `worker` is one thread's state, zeroed at first. `shared` is the reader's. */
struct block_format {
    size_t worker_size;
    whole_records_fn *whole_records;
    /* For binary data, in place of that: replaces the content of `block` with the next records, or
     * empties it at the end. Calls come one at a time and in order, but beside the other two. */
    rk_status (*take)(void *shared, struct buffer *block, rk_error *error);
    /* Runs beside other calls, so it may only read what commit does not change. Returns the number
     * of lines. */
    uint64_t (*parse)(void *worker, const void *shared, struct span block);
    /* Runs alone, with reading->line at the last line before the block. */
    rk_status (*commit)(void *worker, void *shared);
    void (*release)(void *worker);
};

/* Reads all that is left, on at most `threads` threads, or on a sensible number for 0. */
rk_status read_blocks(struct reading *reading, const struct block_format *format, void *shared,
                      int threads);

#endif
