/* Giving each kept sample its filtered stack, and keeping a chart's calls true. */
#ifndef FILTER_REBUILD_H
#define FILTER_REBUILD_H

#include "filter/frame_rules.h"

/* Drops the samples that `is_selected` rules out, unless that is NULL. Returns the furthest step
 * that any sample with weight got to. Faults are left in the profile and the rules. */
enum filter_step rebuild_profile(struct frame_rules *rules, const bool *is_selected);

#endif
