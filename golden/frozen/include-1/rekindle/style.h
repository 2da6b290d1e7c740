/* What layout takes from files: palettes, remembered colours, and attributes of frames. Their
 * formats are in docs/pictures.md. Each parser copies what it needs of `text`, and uses `name` in
 * messages. */
#ifndef REKINDLE_STYLE_H
#define REKINDLE_STYLE_H

#include <rekindle/base.h>

#include <stdio.h>

RK_BEGIN_DECLS

typedef struct rk_palette rk_palette;

/* Lends the name of each built-in palette, or NULL past the last. */
RK_API const char *rk_palette_name(size_t index);

/* Release the result of either with rk_palette_free(). */
RK_API rk_status rk_palette_builtin(rk_palette **palette, const char *name, rk_error *error);
RK_API rk_status rk_palette_parse(rk_palette **palette, const char *text, size_t size,
                                  const char *name, rk_error *error);
RK_API void rk_palette_free(rk_palette *palette);

/* Colours by name, kept from picture to picture: flamegraph.pl's palette.map. */
typedef struct rk_color_map rk_color_map;

/* The text may be empty. Release the result with rk_color_map_free(). */
RK_API rk_status rk_color_map_parse(rk_color_map **map, const char *text, size_t size,
                                    const char *name, rk_error *error);

/* Writes the map sorted by name, and flushes `out`, which stays open. */
RK_API rk_status rk_color_map_write(const rk_color_map *map, FILE *out, rk_error *error);
RK_API void rk_color_map_free(rk_color_map *map);

/* Links, tooltips and XML attributes by frame name: flamegraph.pl's --nameattr. */
typedef struct rk_attributes rk_attributes;

/* Release the result with rk_attributes_free(). */
RK_API rk_status rk_attributes_parse(rk_attributes **attributes, const char *text, size_t size,
                                     const char *name, rk_error *error);

/* Lends a line on what was dropped as unsafe or malformed, or NULL if nothing was. */
RK_API const char *rk_attributes_warning(const rk_attributes *attributes);
RK_API void rk_attributes_free(rk_attributes *attributes);

RK_END_DECLS

#endif
