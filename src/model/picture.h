/* What layout has decided and render draws. Lengths are pixels, from the top left. */
#ifndef MODEL_PICTURE_H
#define MODEL_PICTURE_H

#include "model/color.h"
#include "util/vec.h"

#include <rekindle/layout.h>

/* An offset in the picture's texts, which are valid UTF-8 that XML can hold. 0 is "". */
typedef size_t text_id;

struct rectangle {
    double x;
    double y;
    double width;
    double height;
};

/* The attributes that a user gave the frames of one name. */
struct markup {
    text_id frame_name;
    text_id tooltip;
    text_id attributes; /* Each name and value follows the last; an empty name ends them. */
    bool is_link;
};

struct box {
    struct rectangle place;
    text_id label;
    text_id tooltip;
    text_id facts;   /* What a viewer without embedded data needs to know. */
    uint32_t markup; /* 1 + an index, or 0. */
    struct color fill;
    struct color plain_fill; /* Without a search, or the shade of a neighbouring call. */
    bool has_light_label;
};

/* The groups of all else that is drawn, from the bottom up. The boxes lie over the first. */
enum layer_id {
    LAYER_SILHOUETTE,
    LAYER_GUESSES,
    LAYER_MARKS,
    LAYER_LANES,
    LAYER_RULER,
    LAYER_LEGEND,
    LAYER_COUNT
};

enum paint { PAINT_SOLID, PAINT_HATCH, PAINT_FADE, PAINT_COMB };

/* Hatching is dark stripes, which leave dark labels as they are. Fading is a white veil. A comb is
 * upright stripes. */
#define HATCH_PERIOD 6.0
#define HATCH_STRIPE 2.0
#define HATCH_OPACITY 0.2
#define FADE_OPACITY 0.35
#define COMB_PERIOD 3.0
#define COMB_STRIPE 1.0
#define COMB_OPACITY 0.3

#define ROW_GAP 1.0
#define LABEL_INSET 3.0
#define CORNER_RADIUS 2.0

struct patch {
    struct rectangle place;
    enum paint paint;
    struct color color;
};

enum anchor { ANCHOR_START, ANCHOR_MIDDLE, ANCHOR_END };

struct caption {
    const char *id; /* Or NULL. */
    text_id text;
    double x;
    double y;
    double size;
    enum anchor anchor;
    struct color color;
    bool is_control; /* Only the viewer has a use for it. */
};

typedef VEC(struct caption) caption_vec;

struct picture_layer {
    VEC(struct patch) patches;
    caption_vec captions;
};

struct rk_picture {
    double width;
    double height;
    struct color background_top;
    struct color background_bottom;
    bool has_marks; /* flamegraph.pl's pictures have no layers of marks and lanes, nor a comb. */
    bool has_stroke;
    struct color stroke;

    text_id title;
    text_id notes;
    text_id label_font;
    text_id caption_font;
    double font_size;
    double label_drop; /* From the middle of a box to its label's baseline. */

    VEC(struct box) boxes; /* Each after its parent. */
    VEC(struct markup) markups;
    caption_vec captions;
    struct picture_layer layers[LAYER_COUNT];
    struct buffer texts;

    text_id viewer_settings; /* JSON. */
    struct buffer embedded;  /* Base64, or empty. */
};

static inline const char *picture_text(const rk_picture *picture, text_id text)
{
    return picture->texts.at + text;
}

#endif
