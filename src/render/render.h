#ifndef RENDER_RENDER_H
#define RENDER_RENDER_H

#include "model/picture.h"
#include "util/error.h"

#include <rekindle/render.h>

/* Adds an SVG document, or an HTML page that holds one. Failure is the buffer's. */
void render_svg(const rk_picture *picture, bool as_html, struct buffer *out);

/* Adds a PNG or a PDF. */
rk_status render_cairo(const rk_picture *picture, const rk_render_options *options,
                       struct buffer *out, rk_error *error);

#endif
