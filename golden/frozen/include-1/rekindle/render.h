/* Render: a picture as an image file. */
#ifndef REKINDLE_RENDER_H
#define REKINDLE_RENDER_H

#include <rekindle/layout.h>

#include <stdio.h>

RK_BEGIN_DECLS

typedef enum rk_image_format {
    RK_IMAGE_SVG,
    RK_IMAGE_SVGZ,
    RK_IMAGE_HTML,
    RK_IMAGE_PNG,
    RK_IMAGE_PDF
} rk_image_format;

typedef struct rk_render_options {
    unsigned version;
    rk_image_format format;
    double scale;   /* A PNG's pixels for each of the picture's, or 0 for 1. */
    bool thumbnail; /* Make a PNG of the boxes alone, 320 by 120 pixels before the scale. */
} rk_render_options;

/* The defaults. It is inline so that the version is that of the header, not of the library. */
static inline rk_render_options rk_render_options_default(void)
{
    rk_render_options options;
    memset(&options, 0, sizeof options);
    options.version = 1;
    return options;
}

/* Writes the picture and flushes `out`, which stays open. */
RK_API rk_status rk_render(const rk_picture *picture, FILE *out, const rk_render_options *options,
                           rk_error *error);

RK_END_DECLS

#endif
