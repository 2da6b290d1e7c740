#ifndef MODEL_COLOR_H
#define MODEL_COLOR_H

#include "util/buffer.h"

struct color {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
};

/* The first is for a constant's initialiser, and the second for an expression. */
#define CHANNELS(hex)                                                                              \
    {                                                                                              \
        (hex) >> 16 & 0xff, (hex) >> 8 & 0xff, (hex)&0xff                                          \
    }
#define RGB(hex) ((struct color)CHANNELS(hex))

static inline bool color_equal(struct color a, struct color b)
{
    return a.red == b.red && a.green == b.green && a.blue == b.blue;
}

/* Parses "#rrggbb", "#rgb" or "rgb(r,g,b)". */
bool color_parse(struct span text, struct color *color);

/* Whether white reads better on it than black. */
bool color_is_dark(struct color color);

/* "rgb(r,g,b)" */
void buffer_add_color(struct buffer *buffer, struct color color);

#endif
