/* The parts of a function's name that differ from build to build. */
#ifndef REPORT_NAMES_H
#define REPORT_NAMES_H

#include "util/intern.h"
#include "util/regex.h"

/* What is known of one spelling. Each id is that of a text in the same table. */
struct name_parts {
    /* Without the marks that never tell functions apart, such as a JIT tier or ".isra.0". */
    uint32_t plain;
    /* The same without the numbers that tell functions apart only within one build: the line of a
     * closure, or the number of a lambda. */
    uint32_t family;
    uint64_t position; /* The first of those numbers, which orders a family. */
};

/* A zeroed table is empty. */
struct names {
    struct intern texts;
    VEC(struct name_parts) parts; /* For each text that was added as a spelling. */
    struct regex *marks;
    struct regex *positions;
    struct buffer scratch;
};

void names_free(struct names *names);

/* Interns a spelling, which is not empty, and takes it apart if it is new. */
rk_status names_add(struct names *names, struct span spelling, uint32_t *id, rk_error *error);

#endif
