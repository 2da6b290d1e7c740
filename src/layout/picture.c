/* Adding to a picture, and freeing it. */
#include "layout/layout.h"
#include "util/utf8.h"

text_id add_text(struct layout *layout, struct span text)
{
    struct buffer *texts = &layout->picture->texts;
    text_id id = texts->size;
    buffer_add_printable(texts, text);
    buffer_add_char(texts, '\0');
    return id;
}

text_id add_scratch(struct layout *layout)
{
    text_id id = add_text(layout, buffer_span(&layout->scratch));
    buffer_clear(&layout->scratch);
    return id;
}

void add_patch(struct layout *layout, enum layer_id layer, struct patch patch)
{
    layout->failed |= !vec_push(&layout->picture->layers[layer].patches, patch);
}

void add_mark(struct layout *layout, struct rectangle place, struct color color)
{
    add_patch(layout, LAYER_MARKS, (struct patch){place, PAINT_SOLID, color});
}

void add_caption(struct layout *layout, caption_vec *captions, struct caption caption)
{
    if (caption.size == 0)
        caption.size = layout->options.font_size + layout->design->caption_growth;
    layout->failed |= !vec_push(captions, caption);
}

void rk_picture_free(rk_picture *picture)
{
    if (!picture)
        return;
    vec_free(&picture->boxes);
    vec_free(&picture->markups);
    vec_free(&picture->captions);
    for (size_t i = 0; i < LAYER_COUNT; i++) {
        vec_free(&picture->layers[i].patches);
        vec_free(&picture->layers[i].captions);
    }
    buffer_free(&picture->texts);
    buffer_free(&picture->embedded);
    free(picture);
}
