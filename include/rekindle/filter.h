/* Filter: keeps, drops and renames stacks and frames. */
#ifndef REKINDLE_FILTER_H
#define REKINDLE_FILTER_H

#include <rekindle/profile.h>

RK_BEGIN_DECLS

typedef enum rk_demangling {
    RK_DEMANGLE_OFF,
    RK_DEMANGLE_SUGGEST, /* Leave a note if names look mangled. */
    RK_DEMANGLE_ON       /* Decode the names of C++ and Rust. */
} rk_demangling;

/* Every list ends with NULL, or is NULL. Patterns are PCRE2, and match anywhere in a name. The
 * steps run in this order: time, threads and labels; those that make a name; focus, ignore and
 * base; hide, stop_at and rename; folding; reverse; label_roots; max_depth. */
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

    /* Since version 2. */
    /* "FROM..TO", such as "250ms..1.5s" or "75%..". It needs a profile read with keep_times. */
    const char *time;
    /* Keep the threads whose name or id matches any of these. It needs keep_threads. */
    const char *const *threads;
    const char *const *stop_at; /* End each stack at its first matching frame. */
    int max_depth;              /* End each stack after this many frames, unless it is 0. */
    rk_demangling demangling;
    bool short_names; /* Drop template arguments, parameters and leading namespaces. */
    bool by_file;     /* Add " FILE" to names, where files are known. */
    bool fold_cycles; /* A call of a function that is on the stack goes on from that frame. */
} rk_filter_options;

#define RK_FILTER_OPTIONS_VERSION 2

/* Fills options of that version with the defaults. Fails only if the version is not known. */
RK_API rk_status rk_filter_options_init(rk_filter_options *options, unsigned version);

/* The defaults. It is inline so that the version is that of the header, not of the library. */
static inline rk_filter_options rk_filter_options_default(void)
{
    rk_filter_options options;
    memset(&options, 0, sizeof options);
    rk_filter_options_init(&options, RK_FILTER_OPTIONS_VERSION);
    return options;
}

/* Filters the profile in place. If nothing is left, the error names the step that did it. */
RK_API rk_status rk_filter(rk_profile *profile, const rk_filter_options *options, rk_error *error);

RK_END_DECLS

#endif
