/* Keeping each step's `continues` true when stacks get new callers.
 *
 * What a truncated stack shared with the step before said nothing about calls, so after repair the
 * names decide. But where the recording said that a call of the same name is a new one, it still
 * is.
 */
#ifndef GUESS_CONTINUITY_H
#define GUESS_CONTINUITY_H

#include "guess/split.h"

/* Call this before the stacks change. It returns what continuity_restore() needs to know of each
 * step, for free(), or NULL when memory runs out. */
uint32_t *continuity_save(const rk_profile *profile, const change_list *changes);

/* Call this after they have changed. Returns false when memory runs out. */
bool continuity_restore(rk_profile *profile, const uint32_t *saved);

#endif
