/* Graphs of everything. Each profile is read back from its own picture, with its guesses, so that
 * nothing is kept in memory from item to item, and shards need hand over nothing else. */
#ifndef BATCH_MERGED_H
#define BATCH_MERGED_H

#include "batch/catalog.h"

struct merged_graphs {
    VEC(struct record) records;
    size_t failures; /* Such as a sum that overflows. Each has a record with its cause. */
};

/* Draws one for each kind of profile. Either way, release the result with merged_graphs_free(). */
rk_status draw_merged_graphs(struct merged_graphs *merged, const struct catalog *catalog,
                             rk_error *error);
void merged_graphs_free(struct merged_graphs *merged);

#endif
