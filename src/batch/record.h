/* What became of one item, kept in a small file. It is written after the item's pictures, so a
 * record means that they were whole. Reruns, shards, trends and the gallery all go by these. */
#ifndef BATCH_RECORD_H
#define BATCH_RECORD_H

#include "batch/summary.h"

/* One line of the file each. Then come the functions, and last a hash of all that. Version 1 ends
 * after FIELD_JSON, but for a line that is no longer used. */
enum field {
    FIELD_SIGNATURE,
    FIELD_KEY, /* Changes with the item's name and bytes, and with the site's fingerprint. */
    FIELD_STATUS,
    FIELD_NAME,
    FIELD_UNIT,
    FIELD_MERGE_FILE, /* A picture that holds the profile, if it can be merged. */
    FIELD_FILES,
    FIELD_JSON, /* Its object in the manifest. */
    FIELD_FILES_HASH,
    FIELD_FORMAT,
    FIELD_MEASURE,
    FIELD_TOTAL,
    FIELD_RUN, /* "SAMPLES TIME IS_PARTIAL", unless it is a differential. 0 is "not known". */
    FIELD_COUNT
};

/* A zeroed one is empty. */
struct record {
    struct buffer text;
    int version;
    struct span fields[FIELD_COUNT];
    struct span functions; /* "OWN TOTAL NAME" on each line. */
};

/* False if there is none, or it is damaged. */
bool record_load(struct record *record, const struct site *site, const char *stem);
rk_status record_save(const struct record *record, const struct site *site, const char *stem,
                      rk_error *error);

/* Fills a record, after the summary's pictures have been written. */
rk_status record_make(struct record *record, const struct site *site, const struct summary *summary,
                      rk_error *error);

/* Brings a record of version 1 up to date. Its functions are read back from its picture. */
rk_status record_upgrade(struct record *record, const struct site *site, rk_error *error);

/* Fails if one of its pictures is missing, or is not as it was written. */
rk_status record_check_files(const struct record *record, const struct site *site, rk_error *error);

/* A record leaves out a function whose own and total weights are both below these shares. */
#define RECORDED_OWN_SHARE 0.001
#define RECORDED_TOTAL_SHARE 0.005

struct recorded_function {
    struct span name;
    double own;
    double total;
};

/* Takes the next line of a record's `functions`. False after the last. */
bool take_function(struct span *functions, struct recorded_function *function);

/* Takes the next word of a field as a number. */
double take_number(struct span *field);

#endif
