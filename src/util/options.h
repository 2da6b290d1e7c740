/* Options structs, which grow from release to release.
 *
 * A program that was built against older headers passes a shorter struct. So the library never
 * reads the caller's struct itself: it copies the fields that the caller's version has over the
 * defaults of the newest. */
#ifndef UTIL_OPTIONS_H
#define UTIL_OPTIONS_H

#include "util/error.h"

enum { MOST_OPTIONS_VERSIONS = 8 };

struct options_type {
    const void *defaults; /* Of the newest version, which its first field names. */
    size_t size;
    size_t ends[MOST_OPTIONS_VERSIONS]; /* Where the last field of each version ends, from 1. */
};

/* Unlike sizeof, this leaves out the padding in which a later version may put a field. */
#define END_OF(type, field) (offsetof(type, field) + sizeof(((type *)NULL)->field))

/* Fills a caller's struct of that version with the defaults. */
rk_status options_init(const struct options_type *type, void *options, unsigned version);

/* Fills `copy`, which is of the newest version, from a caller's struct or from NULL. */
rk_status options_copy(const struct options_type *type, void *copy, const void *given,
                       rk_error *error);

/* Refuses a value that is none of an enum's, which run from 0 to `last`. */
rk_status check_enum(int value, int last, const char *type_name, rk_error *error);

#endif
