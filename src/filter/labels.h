/* Choosing samples by their labels, and making frames of labels. */
#ifndef FILTER_LABELS_H
#define FILTER_LABELS_H

#include "model/profile.h"

/* Whether the set has every "KEY=VALUE" of a list. `scratch` is for the function's own use. */
bool labels_match(const rk_profile *profile, labels_id set, const char *const *wanted,
                  struct buffer *scratch);

/* A frame "KEY=VALUE", with a repeated key's values joined by commas, or "KEY=N/A". */
location_id label_location(rk_profile *profile, labels_id set, const char *key,
                           struct buffer *scratch);

#endif
