/* Choosing samples by their labels, and making root frames of labels. */
#ifndef FILTER_LABELS_H
#define FILTER_LABELS_H

#include "model/profile.h"

#include <rekindle/filter.h>

struct label_rules {
    rk_profile *profile;
    const rk_filter_options *options;
    uint32_t root_count;
    stack_id *roots; /* For each set of labels, once it has been needed. */
    struct buffer scratch;
};

/* Returns false when memory runs out. Either way, release the rules with label_rules_free(). */
bool label_rules_init(struct label_rules *rules, rk_profile *profile,
                      const rk_filter_options *options);
void label_rules_free(struct label_rules *rules);

/* Whether the set has every "KEY=VALUE" that is wanted. */
bool label_rules_match(struct label_rules *rules, labels_id set);

/* The stack of a frame "KEY=VALUE" for each label root. A repeated key's values are joined by
 * commas, and a missing one gives "KEY=N/A". */
stack_id label_rules_roots(struct label_rules *rules, labels_id set);

#endif
