/* Filter: keeps, drops and renames stacks and frames. */
#ifndef REKINDLE_FILTER_H
#define REKINDLE_FILTER_H

#include <rekindle/profile.h>

RK_BEGIN_DECLS

/* Every list ends with NULL, or is NULL. Patterns are PCRE2, and match anywhere in a name. The
 * steps run in the order of the fields. */
typedef struct rk_filter_options {
    unsigned version;
    const char *const *labels; /* "KEY=VALUE": keep the samples that have all of these. */
    bool by_line;              /* Add ":LINE" to names, where lines are known. */
    bool annotate_kernel;      /* Add "_[k]" to kernel frames, */
    bool annotate_jit;         /* "_[j]" to compiled ones, */
    bool annotate_inlined;     /* and "_[i]" to inlined ones. */
    bool annotate_wakers;      /* Add "_[w]" to the frames after a stack's first "--". */
    const char *const *focus;  /* Keep the stacks that have a frame matching any of these. */
    const char *const *ignore; /* Drop the stacks that have a frame matching any of these. */
    const char *const *base;   /* Keep the stacks with a frame so named, and start them there. */
    bool base_outermost;       /* Of several such frames, take the one nearest the root. */
    const char *const *hide;   /* Drop matching frames. */
    const char *const *rename; /* "PATTERN=TEXT": replace every match. $1 is the first group. */
    bool fold_recursion;       /* Merge direct recursion. */
    bool reverse;              /* Put the leaf first. */
    const char *const *label_roots; /* Put a frame "KEY=VALUE" before each stack, for each KEY. */
    bool merge_calls;               /* In a chart, join equal neighbours. */
} rk_filter_options;

/* The defaults. It is inline so that the version is that of the header, not of the library. */
static inline rk_filter_options rk_filter_options_default(void)
{
    rk_filter_options options;
    memset(&options, 0, sizeof options);
    options.version = 1;
    return options;
}

/* Filters the profile in place. If nothing is left, the error names the step that did it. */
RK_API rk_status rk_filter(rk_profile *profile, const rk_filter_options *options, rk_error *error);

RK_END_DECLS

#endif
