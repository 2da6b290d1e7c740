/* One input: a file, or an entry of an archive. */
#ifndef BATCH_ITEM_H
#define BATCH_ITEM_H

#include "util/error.h"

#include <rekindle/collapse.h>

/* A zeroed one is empty. */
struct item {
    struct buffer name;  /* Unique: a path, and within an archive "PATH/ENTRY". */
    FILE *content;       /* NULL for a small entry of an archive, */
    struct buffer bytes; /* which is here, */
    struct span unread;  /* with this much still to be read. */
    rk_error fault;      /* RK_ERROR_NOT_PROFILE for one that is only to be listed. */
    struct buffer notes; /* Lines for the user, once it has been drawn. */
};

void item_close(struct item *item);

/* Adds to the content of an entry. A large one goes to a file in TMPDIR, so that memory stays
 * bounded. A failure becomes the item's fault. */
rk_status item_append(struct item *item, struct span bytes);

/* Goes to the start of an item without a fault, and reads on in it as an rk_read_fn does. */
void item_rewind(struct item *item);
ptrdiff_t item_read(struct item *item, void *bytes, size_t size);

/* Mixes the whole item into a hash. Returns its size, or -1 with errno set. */
int64_t item_hash(struct item *item, uint64_t *hash);

/* Reads the whole item as a profile. */
rk_status item_collapse(rk_profile **profile, struct item *item, const rk_collapse_options *options,
                        rk_error *error);

#endif
