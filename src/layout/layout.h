/* The state of one layout, and the parts that work on it. A part that runs out of memory sets
 * `failed` and carries on. */
#ifndef LAYOUT_LAYOUT_H
#define LAYOUT_LAYOUT_H

#include "layout/design.h"
#include "layout/palette.h"
#include "model/picture.h"
#include "model/tree.h"
#include "util/number.h"

/* Where a node is, before pixels. */
struct spot {
    double start;   /* In the tree's units. */
    uint32_t depth; /* 0 for the root. */
    uint32_t box;   /* 1 + its index, or 0 if it is not drawn. */
};

/* What has been worked out for a name of the tree. */
struct name_style {
    size_t ramp;
    struct color color;
    bool is_fixed; /* All its frames have this colour, whatever the shading. */
    bool is_known;
};

struct layout {
    const rk_tree *tree;
    rk_layout_options options; /* With the defaults filled in. */
    const struct design *design;
    rk_picture *picture;
    struct theme theme;

    struct spot *spots;
    uint32_t *lane_rows; /* A node's row is its depth plus its lane's item here. */
    uint32_t rows;
    double *row_edges; /* How far each row begins from the root's side, and the last ends. */
    bool flattens_rows;
    double full_width; /* In the tree's units, */
    double whole;      /* as is the weight that is 100%. */
    double pixels_per_unit;
    double top;    /* Of the rows, */
    double bottom; /* as is this. */
    bool has_guesses;
    bool has_weak_guesses;

    struct name_style *name_styles;
    struct buffer scratch;
    bool failed;
};

/* Each of these files calls only those above it. */

/* picture.c */
text_id add_text(struct layout *layout, struct span text);
void add_patch(struct layout *layout, enum layer_id layer, struct patch patch);
void add_caption(struct layout *layout, caption_vec *captions, struct caption caption);

/* geometry.c */
bool place_nodes(struct layout *layout);                    /* False when memory runs out. */
double width_of(const struct layout *layout, rk_node node); /* In the tree's units. */
struct rectangle place_of(const struct layout *layout, rk_node node);
void add_silhouette(struct layout *layout);

/* colors.c */
rk_status choose_theme(struct layout *layout, rk_error *error);
rk_status color_of_name(struct layout *layout, struct span name, struct color *color,
                        rk_error *error);
rk_status color_of_node(struct layout *layout, rk_node node, struct color *color, rk_error *error);
struct color color_of_change(double change); /* From -1 to 1. */
struct shade shade_of_width(double share);
double largest_change(const struct layout *layout);

/* words.c */
text_id add_label(struct layout *layout, rk_node node);
text_id add_tooltip(struct layout *layout, rk_node index);

/* decorations.c */
double header_height(const struct layout *layout);
double footer_height(const struct layout *layout);
void add_decorations(struct layout *layout);

/* markup.c */
void add_markups(struct layout *layout);
uint32_t markup_of(const struct layout *layout, rk_node node);

/* viewer_data.c */
text_id add_facts(struct layout *layout, rk_node index);
rk_status add_viewer_data(struct layout *layout, rk_error *error);

#endif
