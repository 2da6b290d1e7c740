/* The output folder, and how things are drawn in it. Workers share it unchanged. */
#ifndef BATCH_SITE_H
#define BATCH_SITE_H

#include "batch/folder.h"
#include "pipeline/pipeline.h"
#include "pipeline/targets.h"

enum { MOST_TARGETS = 5 };

struct site {
    const struct settings *settings;
    const struct target *targets[MOST_TARGETS];
    size_t target_count;
    const struct target *embedding_target; /* The first that holds its profile, or NULL. */
    struct style style;
    rk_profile *baseline;
    uint64_t fingerprint; /* Of all but a profile's own bytes that its pictures depend on. */
};

/* Also makes the folders. Either way, release it with site_free(). */
rk_status site_init(struct site *site, const struct settings *settings, rk_error *error);
void site_free(struct site *site);

/* Sets `path` to a file of the site, and lends it. */
const char *site_path(const struct site *site, struct buffer *path, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Draws a profile in every format, as GRAPHS_FOLDER/STEM.FORMAT, and as a thumbnail. Adds the
 * files' names to `files`, each followed by a space. */
rk_status site_draw(const struct site *site, const rk_profile *profile, const char *stem,
                    const char *title, struct buffer *files, rk_error *error);

/* Removes what runs that were killed have left half written. */
void site_sweep(const struct site *site);

#endif
