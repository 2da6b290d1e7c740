#ifndef LAYOUT_COLOR_MAP_H
#define LAYOUT_COLOR_MAP_H

#include "model/color.h"

#include <rekindle/style.h>

/* If the map has the name, replaces `color` with the map's. If not, the map gains it. Returns false
 * when memory runs out. */
bool color_map_settle(rk_color_map *map, struct span name, struct color *color);

#endif
