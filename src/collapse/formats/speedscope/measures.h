/* What the profiles of a speedscope file measure. Those that can be added up share a column. */
#ifndef COLLAPSE_FORMATS_SPEEDSCOPE_MEASURES_H
#define COLLAPSE_FORMATS_SPEEDSCOPE_MEASURES_H

#include "collapse/formats/speedscope/parse.h"

/* Adds the columns, the chosen one first, and converts all times to the finest unit among them.
 * Profiles that hold nothing are left out of account. */
void speedscope_add_columns(struct speedscope *file, struct reading *reading);

bool speedscope_measures_time(const struct speedscope_profile *profile,
                              const struct reading *reading);

/* NO_COLUMN if the profile holds nothing. */
int speedscope_column(const struct speedscope_profile *profile, const struct reading *reading);

#endif
