#ifndef RENDER_SVG_H
#define RENDER_SVG_H

#include "render/render.h"
#include "util/xml_writer.h"

/* Writes all that is seen without scripts, as the children of an open <svg>. */
void write_static_picture(struct xml_writer *xml, const rk_picture *picture);

/* Writes an empty frame for each name that has attributes, for the viewer to copy. */
void write_frame_templates(struct xml_writer *xml, const rk_picture *picture);

#endif
