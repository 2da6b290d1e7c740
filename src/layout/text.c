/* How much room text takes. Layout has no fonts, so it counts characters. */
#include "layout/layout.h"
#include "util/utf8.h"

/* East Asian letters and emoji take two cells of a font with one width. */
static size_t cells_of(const struct layout *layout, uint32_t character)
{
    bool is_wide = (character >= 0x2e80 && character <= 0xd7a3) ||
                   (character >= 0xff01 && character <= 0xff60) || character >= 0x1f300;
    return is_wide ? (size_t)layout->design->wide_cells : 1;
}

size_t cells_in(const struct layout *layout, struct span text)
{
    size_t cells = 0;
    while (text.size)
        cells += cells_of(layout, utf8_take(&text));
    return cells;
}

struct span fitting_start(const struct layout *layout, struct span text, size_t room)
{
    struct span rest = text;
    for (size_t used = 0; rest.size;) {
        struct span after = rest;
        used += cells_of(layout, utf8_take(&after));
        if (used > room)
            break;
        rest = after;
    }
    return span_head(text, text.size - rest.size);
}

void add_fitted(const struct layout *layout, struct buffer *out, struct span text, size_t room)
{
    struct span mark = span_of(layout->design->cut_mark);
    if (fitting_start(layout, text, room).size == text.size) {
        buffer_add(out, text);
        return;
    }
    buffer_add(out, fitting_start(layout, text, room - MIN(room, cells_in(layout, mark))));
    buffer_add(out, mark);
}

double caption_width(const struct layout *layout, struct span text)
{
    return (double)cells_in(layout, text) * layout->options.font_size * CAPTION_WIDTH;
}

size_t caption_room(double width, double font_size)
{
    return (size_t)fmin(fmax(width / (font_size * CAPTION_WIDTH), 2), UINT16_MAX);
}
