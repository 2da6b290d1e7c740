/* What one file holds, summed up for the info command. Shares are of the sample type in use. */
#ifndef CLI_CONTENTS_H
#define CLI_CONTENTS_H

#include "pipeline/settings.h"
#include "util/intern.h"
#include "util/number.h"

struct thread_share {
    const char *name;
    int64_t process_id;
    int64_t thread_id;
    double share;
};

struct label_share {
    const char *key;
    const char *value;
    double share;
};

struct contents {
    const char *name;
    rk_profile *profile;
    VEC(struct thread_share) threads; /* Heaviest first. */
    VEC(struct label_share) labels;   /* By key, and then heaviest first. */
    struct intern label_texts;
    double truncated_share;
    char truncation_cause[200];
};

/* Reads the input of that index, or standard input if there are none. Either way, release the
 * result with contents_free(). */
rk_status contents_read(struct contents *contents, const struct settings *settings, size_t input,
                        rk_error *error);
void contents_free(struct contents *contents);

/* How many labels, from that one on, have its key. */
size_t values_of_key(const struct contents *contents, size_t first);

struct decimal sample_type_total(const rk_profile *profile, size_t type);

#endif
