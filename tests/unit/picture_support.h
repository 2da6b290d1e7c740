/* What the tests of pictures share. */
#ifndef TESTS_PICTURE_SUPPORT_H
#define TESTS_PICTURE_SUPPORT_H

#include "support.h"

#include "model/picture.h"
#include "model/profile.h"

/* Frees the profile. The caller frees the picture. */
static inline rk_picture *drawn(rk_profile *profile, const rk_layout_options *layout)
{
    rk_tree *tree = NULL;
    rk_picture *picture = NULL;
    assert_ok(rk_tree_build(&tree, profile, NULL, &error));
    assert_ok(rk_layout(&picture, tree, layout, &error));
    rk_tree_free(tree);
    rk_profile_free(profile);
    return picture;
}

/* Whether any label, tooltip or caption has this in it. */
static inline bool says(const rk_picture *picture, const char *part)
{
    for (text_id text = 0; text < picture->viewer_settings;
         text += strlen(picture_text(picture, text)) + 1)
        if (strstr(picture_text(picture, text), part))
            return true;
    return false;
}

#define assert_says(picture, part)                                                                 \
    do {                                                                                           \
        if (!says((picture), (part)))                                                              \
            fail_msg("the picture does not say '%s'", (part));                                     \
    } while (0)

/* The box of a name, after skipping some of them. */
static inline const struct box *box_named(const rk_picture *picture, const char *name,
                                          size_t skipped)
{
    for (size_t i = 0; i < picture->boxes.count; i++) {
        struct span tooltip = span_of(picture_text(picture, picture->boxes.at[i].tooltip));
        if (span_strip_prefix(&tooltip, name) && span_starts(tooltip, " (") && !skipped--)
            return &picture->boxes.at[i];
    }
    fail_msg("there are too few boxes of '%s'", name);
    return picture->boxes.at;
}

static inline void add_repeated(struct buffer *text, const char *part, int count)
{
    while (count--)
        buffer_add_text(text, part);
}

#endif
