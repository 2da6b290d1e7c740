/* Reading the inputs that the command line names. */
#ifndef PIPELINE_READ_H
#define PIPELINE_READ_H

#include "pipeline/settings.h"

/* Reads files and merges them, or reads standard input if there are none. */
rk_status read_profiles(rk_profile **profile, const struct settings *settings, char *const *paths,
                        size_t count, rk_error *error);

/* perf renames a file to NAME.old before it writes over it. Among several runs, that one is stale.
 */
bool is_replaced_recording(const rk_profile *profile, struct span name);

#define REPLACED_CAUSE "it is a recording that perf has since replaced, so it is left out"

/* Takes over `profile`, which becomes `*sum` if that is NULL, and is otherwise merged into it. */
rk_status absorb_profile(rk_profile **sum, rk_profile *profile, const char *name, rk_error *error);

#endif
