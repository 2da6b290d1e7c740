/* Regular expressions over PCRE2. Subjects are UTF-8, and may hold bytes that are not. */
#ifndef UTIL_REGEX_H
#define UTIL_REGEX_H

#include "util/error.h"

struct regex;

/* Release the result with regex_free(). Threads may share it. */
rk_status regex_compile(struct regex **regex, struct span pattern, rk_error *error);
void regex_free(struct regex *regex);

/* Whether the pattern matches anywhere. A pattern too costly for the subject is an error. */
rk_status regex_test(const struct regex *regex, struct span subject, bool *matched,
                     rk_error *error);

/* The same for a match of all of the subject. */
rk_status regex_test_whole(const struct regex *regex, struct span subject, bool *matched,
                           rk_error *error);

/* Lends the first group that took part in the first match, or the whole match if none did. Without
 * a match, `group->at` is NULL. */
rk_status regex_first_group(const struct regex *regex, struct span subject, struct span *group,
                            rk_error *error);

/* Makes a match fail as too costly once it takes far more steps than the subject has bytes. This is
 * for patterns that come from an input, and not from the user. */
void regex_bound_cost(struct regex *regex);

/* Adds `subject` to `out` with every match replaced. In the replacement, $1 is the first group. */
rk_status regex_replace(const struct regex *regex, struct span subject, struct span replacement,
                        struct buffer *out, rk_error *error);

#endif
