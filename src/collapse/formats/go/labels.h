/* Profiler labels as Go prints them in goroutine dumps. */
#ifndef COLLAPSE_FORMATS_GO_LABELS_H
#define COLLAPSE_FORMATS_GO_LABELS_H

#include "collapse/reading.h"

/* The labels of the sample being read. Running out of memory is a fault in the profile. */
typedef VEC(struct label) label_vec;

void go_add_label(rk_profile *profile, label_vec *labels, struct span key, struct label label);
void go_add_text_label(rk_profile *profile, label_vec *labels, struct span key, struct span text);

/* Adds those of {"key":"value", "key":"value"}. */
void go_parse_labels(rk_profile *profile, label_vec *labels, struct span text);

/* Interns the labels, and empties the list. */
labels_id go_take_labels(rk_profile *profile, label_vec *labels);

#endif
