/* A profile: weighted stacks, whatever format they came from. */
#ifndef REKINDLE_PROFILE_H
#define REKINDLE_PROFILE_H

#include <rekindle/base.h>

RK_BEGIN_DECLS

typedef struct rk_profile rk_profile;

RK_API void rk_profile_free(rk_profile *profile);

/* Adds the samples and notes of `other`, which stays the caller's. Both must be weighed by the
 * same sample type. A chart of `other` follows that of `profile`. After a failure of this, or of
 * any function that changes a profile, the profile can only be freed. */
RK_API rk_status rk_profile_merge(rk_profile *profile, const rk_profile *other, rk_error *error);

/* Makes `profile` a differential, with `before`, which stays the caller's, as its baseline. The
 * units must agree. Repairing the result treats both sides alike. */
RK_API rk_status rk_profile_compare(rk_profile *profile, const rk_profile *before, rk_error *error);

/* Whether it has a baseline or negative weights. */
RK_API bool rk_profile_is_differential(const rk_profile *profile);

/* Lends the name of the format that it was read from. */
RK_API const char *rk_profile_format(const rk_profile *profile);

/* Lends what the weights count: "samples", "cycles", "nanoseconds", "bytes" and so on. */
RK_API const char *rk_profile_unit(const rk_profile *profile);

/* Lends the name of the sample type that weighs the stacks: "cpu-clock", "inuse_space". */
RK_API const char *rk_profile_sample_type(const rk_profile *profile);

/* When it was recorded, in nanoseconds since 1970, or 0 if that is not known. */
RK_API int64_t rk_profile_time(const rk_profile *profile);

/* How long the recording is, or the range that was selected, in nanoseconds; -1 if not known. */
RK_API int64_t rk_profile_length(const rk_profile *profile);

/* Whether its input says when each sample was taken. */
RK_API bool rk_profile_has_times(const rk_profile *profile);

/* The sum of the weights, in that unit. */
RK_API double rk_profile_total(const rk_profile *profile);

/* The part of the input's records, from 0 to 1, that was damaged and had to be skipped. */
RK_API double rk_profile_damage(const rk_profile *profile);

/* Whether an input ended in the middle of a record, so that an unknown part of it is missing. */
RK_API bool rk_profile_is_cut_off(const rk_profile *profile);

/* Lends one of the lines that stages have left for the user, in order, or NULL past the last:
 * what was skipped, hidden or repaired. */
RK_API const char *rk_profile_note(const rk_profile *profile, size_t index);

RK_END_DECLS

#endif
