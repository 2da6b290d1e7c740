/* The trends in a gallery, found from its records. */
#ifndef BATCH_ANALYSIS_H
#define BATCH_ANALYSIS_H

#include "batch/catalog.h"

#include <rekindle/trends.h>

/* The profiles of one kind. */
struct table {
    const struct kind *kind;
    VEC(const struct listing *) listings; /* For each run, oldest first. */
    id_vec series;                        /* The catalog's id for each series' number. */
    VEC(size_t) series_of_runs;
    rk_runs *runs;
    rk_trends *trends;
};

struct discovery {
    const struct table *table;
    const rk_finding *finding;
    bool is_outlier;
    size_t order;        /* In which it was found. */
    struct buffer files; /* Of its differential, if it has one. */
};

struct analysis {
    const struct catalog *catalog;
    VEC(struct table) tables;
    VEC(struct discovery) discoveries; /* The changes, largest first, and then the outliers. */
};

/* Either way, release the result with analysis_free(). */
rk_status analysis_init(struct analysis *analysis, const struct catalog *catalog, rk_error *error);
void analysis_free(struct analysis *analysis);

/* "all" where the whole program changed, as in a picture. */
const char *discovery_function(const struct discovery *discovery);

/* The first profile after the step, or of the outlier. */
const struct listing *discovery_start(const struct discovery *discovery);

/* Lends the name of each series that is affected, or NULL past the last. */
const char *discovery_series(const struct analysis *analysis, const struct discovery *discovery,
                             size_t index);

#endif
