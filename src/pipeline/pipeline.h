/* The library's stages, put together as the settings say. Every command is made of these. */
#ifndef PIPELINE_PIPELINE_H
#define PIPELINE_PIPELINE_H

#include "pipeline/settings.h"

/* Prints a line on standard error, unless the user has asked for quiet. */
void print_note(const struct settings *settings, const char *note);

/* Reads files and merges them, or reads standard input if there are none. */
rk_status read_profiles(rk_profile **profile, const struct settings *settings, char *const *paths,
                        size_t count, rk_error *error);

/* Takes over `profile`, which becomes `*sum` if that is NULL, and is otherwise merged into it. */
rk_status absorb_profile(rk_profile **sum, rk_profile *profile, const char *name, rk_error *error);

/* Repairs, then filters. */
rk_status refine_profile(rk_profile *profile, const struct settings *settings, rk_error *error);

/* What a picture takes from files. Threads may share it. */
struct style {
    rk_palette *palette;
    rk_attributes *attributes;
    struct buffer sources; /* The bytes of those files. */
};

/* Either way, release it with style_free(). */
rk_status style_init(struct style *style, const struct settings *settings, rk_error *error);
void style_free(struct style *style);

/* `layout` is the settings' own, or a variation on it. */
rk_status draw_profile(rk_picture **picture, const rk_profile *profile,
                       const struct settings *settings, const struct style *style,
                       rk_layout_options layout, rk_error *error);

rk_status write_image(const char *path, const rk_picture *picture, rk_render_options options,
                      rk_error *error);

#endif
