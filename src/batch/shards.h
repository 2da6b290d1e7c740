/* Each shard leaves a list of its records, SHARDS_FOLDER/K-of-N. So joining takes just what the
 * shards drew, not what earlier runs left, and notices a shard that is missing.
 *
 * A list's first line has fingerprints of the options and of all the inputs. Each further line is a
 * record's stem and key. Version 1 has only the stems. */
#ifndef BATCH_SHARDS_H
#define BATCH_SHARDS_H

#include "batch/site.h"

/* Removes this shard's list, so that it counts as unfinished while it runs. */
void begin_shard(const struct site *site);

/* Each of `lines` is "STEM KEY". */
rk_status finish_shard(const struct site *site, uint64_t inputs, string_list *lines,
                       rk_error *error);

/* Adds the stems of all shards' records to `stems`, once it has checked that the shards belong
 * together and that their files are whole. */
rk_status gather_shards(const struct site *site, string_list *stems, rk_error *error);

#endif
