/* Gives each of a tree's largest modules or packages a hue of its own. */
#ifndef LAYOUT_MODULES_H
#define LAYOUT_MODULES_H

#include "layout/described_name.h"
#include "model/color.h"
#include "util/regex.h"

enum { MODULE_HUES = 10 };

/* A zeroed one is empty. */
struct modules {
    VEC(struct module_pattern) patterns;
    struct intern names;
    uint32_t largest[MODULE_HUES]; /* Ids in `names`, in the order of their hues. */
    size_t count;
    bool has_others;
};

/* Either way, release the result with modules_free(). */
rk_status modules_init(struct modules *modules, const rk_tree *tree, rk_error *error);
void modules_free(struct modules *modules);

/* The hue of a rank. Past the last it is grey. */
struct color module_hue(size_t rank);

/* `shade`, from 0 to 1, lightens the hue a little, so that neighbouring frames differ. */
rk_status modules_color(const struct modules *modules, const struct described_name *frame,
                        double shade, struct color *color, rk_error *error);

#endif
