/* What the reader and the writer of pprof agree on, beyond the messages of pprof.proto. */
#ifndef MODEL_PPROF_H
#define MODEL_PPROF_H

#include "model/profile.h"

#include "pprof.pb-c.h"

/* pprof has no fractions. With this and a digit after it, a unit is that many decimal places
 * smaller: 2500 of "count*1e-3" is 2.5. */
#define PPROF_SCALE_MARK "*1e-"

/* pprof marks inlined frames itself, so there "f_[i]" is "f" with the system name "f_[i]". */
#define PPROF_INLINED_SUFFIX "_[i]"

/* The column that pprof shows at first: the one that the profile names, or else the last. */
static inline int pprof_default_column(const rk_profile *profile)
{
    struct span name = profile_string(profile, profile->provenance.default_type);
    int column = name.size ? profile_find_column(profile, name) : NO_COLUMN;
    return column != NO_COLUMN ? column : (int)profile->columns.count - 1;
}

#endif
