/* The gallery, the trends and the manifest, made from records alone. So they come out the same
 * whether one run or many shards left those. */
#ifndef BATCH_GALLERY_H
#define BATCH_GALLERY_H

#include "batch/site.h"

/* Writes them for the records so named, and counts what failed. */
rk_status publish_gallery(const struct site *site, const string_list *stems, size_t *failures,
                          rk_error *error);

#endif
