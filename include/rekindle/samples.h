/* Reading a profile's sample types, samples, frames, labels, threads and times.
 *
 * Each kind of thing is known by an index from 0, which holds until the profile is next changed.
 * Past the last one, a function returns NULL, false or 0. Texts are lent, and are empty where they
 * are not known. Any pointer that receives a result may be NULL. */
#ifndef REKINDLE_SAMPLES_H
#define REKINDLE_SAMPLES_H

#include <rekindle/profile.h>

RK_BEGIN_DECLS

/* Lends a sample type's name. Its values are whole numbers of 10^-scale of its unit. */
RK_API const char *rk_sample_type(const rk_profile *profile, size_t type, const char **unit,
                                  int *scale);

/* The index of the sample type that weighs the stacks. */
RK_API size_t rk_sample_type_in_use(const rk_profile *profile);

/* Samples with the same stack, labels and thread are one, with the sum of their values. */
RK_API size_t rk_sample_count(const rk_profile *profile);
RK_API int64_t rk_sample_value(const rk_profile *profile, size_t sample, size_t type);

/* Lends a label's key. `text` receives NULL if its value is a number. */
RK_API const char *rk_sample_label(const rk_profile *profile, size_t sample, size_t label,
                                   const char **text, int64_t *number, const char **unit);

/* From 0 to 1 if repair has given the sample its callers, and otherwise -1. */
RK_API double rk_sample_confidence(const rk_profile *profile, size_t sample);

/* A stack is a frame and the stack of its callers, down to RK_NO_STACK. */
typedef uint32_t rk_stack;

#define RK_NO_STACK ((rk_stack)0)

RK_API rk_stack rk_sample_stack(const rk_profile *profile, size_t sample);
RK_API rk_stack rk_stack_callers(const rk_profile *profile, rk_stack stack);

typedef enum rk_frame_flag {
    RK_FRAME_INLINED = 1, /* Into its caller. */
    RK_FRAME_KERNEL = 2,
    RK_FRAME_JIT = 4,
    RK_FRAME_GUESSED = 8 /* Repair added it. */
} rk_frame_flag;

/* Lends the name of a stack's last frame. `flags` receives a sum of rk_frame_flag. Lines are known
 * only in a profile that was read with keep_call_sites. */
RK_API const char *rk_stack_frame(const rk_profile *profile, rk_stack stack, const char **file,
                                  int64_t *line, const char **module, unsigned *flags);

/* Lends a thread's name. An id that is not known is -1. The profile has threads if its format does,
 * and it was read with keep_threads. */
RK_API const char *rk_thread(const rk_profile *profile, size_t thread, int64_t *process_id,
                             int64_t *thread_id);
RK_API size_t rk_sample_thread(const rk_profile *profile, size_t sample);

/* A step is a sample in its place in the recording. The profile has steps if it was read with
 * keep_times or keep_order. `start` and `length` are in nanoseconds from the recording's start, or
 * -1 if there is no clock. In a chart, `continues` is how many leading frames are the same calls as
 * in the thread's previous step. */
RK_API bool rk_step(const rk_profile *profile, size_t step, size_t *sample, size_t *thread,
                    int64_t *start, int64_t *length, size_t *continues);
RK_API int64_t rk_step_value(const rk_profile *profile, size_t step, size_t type);

RK_END_DECLS

#endif
