/* Each shard leaves a list of its records, SHARDS_FOLDER/K-of-N. So joining takes just what the
 * shards drew, not what earlier runs left, and notices a shard that is missing. */
#ifndef BATCH_SHARDS_H
#define BATCH_SHARDS_H

#include "batch/site.h"

rk_status leave_shard_list(const struct site *site, string_list *stems, rk_error *error);

/* Adds the records of all shards to `stems`. */
rk_status gather_shards(const struct site *site, string_list *stems, rk_error *error);

#endif
