/* Steps that several series take at one time. */
#ifndef REPORT_TRENDS_SHARED_STEP_H
#define REPORT_TRENDS_SHARED_STEP_H

#include "report/trends/steps.h"

/* Halfway between two runs, so that hosts that record minutes apart agree on the side of each. */
double time_of(const struct history *history, struct split split);

/* Moves a cut to a time. False if that leaves a side empty. */
bool move_cut(const struct history *history, struct split *split, double time);

/* If find_steps() has found none, looks for one that is too small to show in any one series, but
 * shows in all of them together. False when memory runs out. */
bool find_shared_step(struct steps *steps, const struct track *track);

#endif
