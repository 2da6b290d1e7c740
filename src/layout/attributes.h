/* A parsed --nameattr file. All that it holds is safe to write into an SVG. */
#ifndef LAYOUT_ATTRIBUTES_H
#define LAYOUT_ATTRIBUTES_H

#include "util/intern.h"

#include <rekindle/style.h>

/* Ids of the file's strings. */
struct attribute {
    uint32_t name;
    uint32_t value;
};

struct frame_attributes {
    uint32_t title;
    bool is_link;
    VEC(struct attribute) list;
};

struct rk_attributes {
    struct intern frame_names;
    VEC(struct frame_attributes) frames; /* By the id of the name. */
    struct intern strings;
    rk_error warning;
};

#endif
