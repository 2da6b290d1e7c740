/* The gallery and the manifest, made from records alone. So they come out the same whether one run
 * or many shards left those. */
#ifndef BATCH_GALLERY_H
#define BATCH_GALLERY_H

#include "batch/record.h"

struct listing {
    char *name;
    char *stem;
    char *unit;
    char *merge_file;
    char *status;
};

struct gallery {
    const struct site *site;
    VEC(struct listing) listings; /* Sorted by name. */
    VEC(struct record) merged;
    size_t failures;
};

/* Writes index.html and manifest.json for the records so named, and counts the failed ones. */
rk_status publish_gallery(const struct site *site, const string_list *stems, size_t *failures,
                          rk_error *error);

/* Draws one graph of all the listed profiles for each unit, and adds its record to `merged`. */
rk_status draw_merged_graphs(struct gallery *gallery, rk_error *error);

#endif
