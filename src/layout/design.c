#include "layout/design.h"

/* rekindle's own pictures share these with those of the inferno tools. */
#define OWN_MEASURES                                                                               \
    .font_size = 11, .font_width = 0.605, .frame_height = 17, .row_padding = 4,                    \
    .label_padding = 4, .label_drop_factor = 0.35, .header_lines = 2, .title_drop = 4,             \
    .title_growth = 6, .caption_growth = 1, .shortest_label = 4, .wide_cells = 2,                  \
    .label_font = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace",                  \
    .caption_font = "system-ui, 'Segoe UI', 'DejaVu Sans', sans-serif", .palette = "ember",        \
    .cut_mark = "…", .on_light = {CHANNELS(0x22252b), CHANNELS(0x646973), CHANNELS(0xd8d4ce),      \
                                  CHANNELS(0xe600e6), CHANNELS(0xe8ecf2), CHANNELS(0xffffff)},     \
    .on_dark = {CHANNELS(0xe8e6e3), CHANNELS(0xa3a7b0), CHANNELS(0x4a4e58),                        \
                CHANNELS(0xe600e6), CHANNELS(0x2a2f3a), CHANNELS(0x17191e)},                       \
    .explains = true, .scales_units = true, .shortens_names = true, .flattens_rows = true,         \
    .has_silhouette = true, .fits_labels = true, .greys_non_frames = true

static const struct design REKINDLE = {OWN_MEASURES, .stands_alone = true};
static const struct design PLAIN = {OWN_MEASURES};

static const struct design CLASSIC = {
    .font_size = 12,
    .font_width = 0.59,
    .frame_height = 16,
    .label_drop = 3,
    .header_lines = 1.5,
    .title_growth = 5,
    .shortest_label = 3,
    .wide_cells = 1,
    .label_font = "Verdana",
    .caption_font = "Verdana",
    .palette = "hot",
    .cut_mark = "..",
    .on_light = {CHANNELS(0x000000), CHANNELS(0xa0a0a0), CHANNELS(0xd8d4ce), CHANNELS(0xe600e6),
                 CHANNELS(0xe8ecf2), CHANNELS(0xffffff)},
    .on_dark = {CHANNELS(0xe8e6e3), CHANNELS(0xa3a7b0), CHANNELS(0x4a4e58), CHANNELS(0xe600e6),
                CHANNELS(0x2a2f3a), CHANNELS(0x17191e)},
    .reads_entities = true,
    .tints_background = true,
    .shades_each_box = true,
    .scales_to_largest_change = true,
};

const struct design *design_of(const rk_layout_options *options)
{
    return options->classic ? &CLASSIC : options->plain ? &PLAIN : &REKINDLE;
}
