/* Choosing threads by their names and ids. */
#ifndef FILTER_THREADS_H
#define FILTER_THREADS_H

#include "model/profile.h"

/* Sets `is_chosen` for each lane that matches any of the patterns. A pattern that matches none is
 * an error that lists the threads. */
rk_status choose_threads(bool *is_chosen, const rk_profile *profile, const char *const *patterns,
                         rk_error *error);

#endif
