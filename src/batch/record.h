/* What became of one item, kept in a small file. It is written after the item's pictures, so a
 * record means that they are whole. Reruns, shards and the gallery all go by these. */
#ifndef BATCH_RECORD_H
#define BATCH_RECORD_H

#include "batch/site.h"

/* One line of the file each. */
enum field {
    FIELD_SIGNATURE,
    FIELD_KEY, /* Changes with the item's bytes and the site's fingerprint. */
    FIELD_STATUS,
    FIELD_NAME,
    FIELD_UNIT,
    FIELD_MERGE_FILE, /* A picture that holds the profile, if it can be merged. */
    FIELD_FILES,
    FIELD_JSON, /* Its object in the manifest. */
    FIELD_HTML, /* Its card in the gallery. */
    FIELD_COUNT
};

#define STATUS_DRAWN "drawn"
#define STATUS_FAILED "failed"
#define STATUS_IGNORED "ignored"

/* A zeroed one is empty. */
struct record {
    struct buffer text;
    struct span fields[FIELD_COUNT];
};

/* False if there is none, or it is not of this version. */
bool record_load(struct record *record, const struct site *site, const char *stem);

/* What is known of an item, or of a merged graph. */
struct summary {
    const char *name;
    const char *stem;
    uint64_t key;
    const char *status;
    const char *cause;         /* Unless it was drawn. */
    const rk_profile *profile; /* If it was. */
    const rk_report *report;
    struct span files;
    struct span diff_files;
    struct span notes; /* One on each line. */
};

/* Fills an empty record. Returns false when memory runs out. */
bool record_make(struct record *record, const struct site *site, const struct summary *summary);

/* The two forms of a summary. Each is one line. */
void add_summary_json(struct buffer *out, const struct summary *summary);
void add_summary_card(struct buffer *out, const struct summary *summary);

#endif
