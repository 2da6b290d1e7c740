/* A palette picks a ramp by a frame's name, and a colour on that ramp by three numbers. */
#ifndef LAYOUT_PALETTE_H
#define LAYOUT_PALETTE_H

#include "layout/described_name.h"
#include "model/color.h"
#include "util/error.h"

#include <rekindle/style.h>

/* Each from 0 to 1. */
struct shade {
    double v[3];
};

struct gradient {
    struct color top;
    struct color bottom;
};

/* Finds the ramp for a name, suffix included. */
rk_status palette_ramp_for(const rk_palette *palette, const struct described_name *frame,
                           size_t *ramp, rk_error *error);

struct color palette_color(const rk_palette *palette, size_t ramp, struct shade shade);

struct gradient palette_background(const rk_palette *palette);

/* Parses "yellow", "blue", "green", "grey", or one flat colour. */
bool gradient_parse(struct span text, struct gradient *gradient);

#endif
