/* What repair records of each stack that it has placed. */
#ifndef MODEL_JOIN_H
#define MODEL_JOIN_H

#include "model/symbols.h"

typedef uint32_t join_id;

/* What settled where a truncated stack belongs, from the weakest up. Files store these numbers. */
enum join_evidence {
    EVIDENCE_NAMES,
    EVIDENCE_CONTEXT, /* Names, narrowed down by thread, labels, time or call sites. */
    EVIDENCE_REFERENCE,
    EVIDENCE_ADDRESSES,
    EVIDENCE_KINDS
};

/* How a sample got its guessed frames. Its recorded stack is what is left without them, with the
 * marker, if it had one, in their place. */
struct join {
    string_id marker;
    uint32_t overlap;    /* 0 if the stack could not be placed. */
    uint32_t confidence; /* In percent. */
    uint32_t evidence;
};

/* The words that follow "placed by" in a note or a tooltip. */
static inline const char *join_evidence_phrase(uint32_t evidence)
{
    static const char *const phrases[] = {"names", "thread, labels, time or call sites",
                                          "a reference profile", "stack addresses"};
    return phrases[evidence < EVIDENCE_KINDS ? evidence : EVIDENCE_NAMES];
}

/* Joins below this confidence are drawn fainter. */
enum { WEAK_CONFIDENCE = 50 };

#endif
