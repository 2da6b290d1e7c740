/* Text that a byte order mark says is UTF-16, turned into UTF-8 by iconv. */
#include "collapse/input/input.h"

#include "util/vec.h"

#include <iconv.h>

enum { LONGEST_CHARACTER = 4 };

struct utf16 {
    iconv_t converter;
    bool is_open;
    char text[16 * 1024];
    struct span unread;
};

static bool claims_utf16(struct span start)
{
    return span_starts(start, "\xff\xfe") || span_starts(start, "\xfe\xff");
}

static rk_status open_utf16(struct input *input, rk_error *error)
{
    struct utf16 *utf16 = input->state;
    utf16->converter = iconv_open("UTF-8", "UTF-16");
    utf16->is_open = (intptr_t)utf16->converter != -1;
    return utf16->is_open ? RK_OK : fail_errno(error, "cannot convert UTF-16");
}

/* Leaves `unread` empty only at the end of the text. */
static rk_status convert_some(struct input *input, rk_error *error)
{
    struct utf16 *utf16 = input->state;
    while (!utf16->unread.size) {
        struct span wide = {0};
        TRY(input_peek(input->below, LONGEST_CHARACTER, &wide, error));
        if (!wide.size)
            break;
        char *from = (char *)wide.at;
        char *to = utf16->text;
        size_t left = wide.size;
        size_t room = sizeof utf16->text;
        iconv(utf16->converter, &from, &left, &to, &room);
        if (left == wide.size)
            return fail_with(error, RK_ERROR_DATA, "byte %ju: the UTF-16 text is damaged",
                             (uintmax_t)(input->below->produced - left));
        input_skip(input->below, wide.size - left);
        utf16->unread = span_between(utf16->text, to);
    }
    return RK_OK;
}

static rk_status read_utf16(struct input *input, char *bytes, size_t size, size_t *stored,
                            rk_error *error)
{
    struct utf16 *utf16 = input->state;
    TRY(convert_some(input, error));
    *stored = MIN(size, utf16->unread.size);
    if (*stored)
        memcpy(bytes, utf16->unread.at, *stored);
    utf16->unread = span_from(utf16->unread, *stored);
    return RK_OK;
}

static void close_utf16(struct input *input)
{
    struct utf16 *utf16 = input->state;
    if (utf16->is_open)
        iconv_close(utf16->converter);
}

const struct layer utf16_layer = {.claims = claims_utf16,
                                  .open = open_utf16,
                                  .read = read_utf16,
                                  .close = close_utf16,
                                  .state_size = sizeof(struct utf16)};
