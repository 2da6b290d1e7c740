/* The times of a thread that its profiles have accounted for, so that none is counted twice. */
#ifndef COLLAPSE_FORMATS_V8_COVERAGE_H
#define COLLAPSE_FORMATS_V8_COVERAGE_H

#include "model/timeline.h"

/* Intervals in time order, with gaps between them. */
typedef VEC(struct interval) coverage;

/* Returns false when memory runs out. */
bool coverage_add(coverage *covered, struct interval interval);

/* Narrows an interval to its first part that is not covered. Returns false if it has none. */
bool coverage_exclude(const coverage *covered, struct interval *interval);

#endif
