/* A file of the source tree that the build has compiled in. A table of them ends in a NULL name. */
#ifndef UTIL_RESOURCE_H
#define UTIL_RESOURCE_H

#include "util/span.h"

struct resource {
    const char *name; /* Without its folder or its ending. */
    struct span text;
};

#endif
