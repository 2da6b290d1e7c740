/* SystemTap backtraces, leaf first, each followed by a count that the user's script prints. */
#include "collapse/common/dump.h"
#include "collapse/common/native_names.h"
#include "collapse/reader.h"

/* Without a trailing "+0xOFFSET/0xSIZE". */
static struct span without_extent(struct span text)
{
    size_t slash = span_find_last(text, "/0x");
    struct span bare = name_without_offset(span_head(text, slash));
    return bare.size < MIN(slash, text.size) ? bare : text;
}

/* Takes a trailing "[module]". */
static struct span take_module(struct span *text)
{
    size_t start = span_find_last(*text, " [");
    if (start == SPAN_NOT_FOUND || !span_ends(*text, "]"))
        return SPAN("");
    struct span module = span_from(span_head(*text, text->size - 1), start + 2);
    *text = span_trim_right(span_head(*text, start));
    return without_extent(module);
}

/* "0xADDRESS[ : function+0x1/0x2[ at FILE:LINE]][ [module]][ (inexact)]" */
static bool parse_frame(struct span text, struct frame_facts *frame)
{
    *frame = (struct frame_facts){0};
    span_strip_suffix(&text, " (inexact)");
    frame->module = take_module(&text);
    frame->name = span_take_word(&text);
    if (!parse_address(frame->name, &frame->address) ||
        (text.size && !span_is(span_take_word(&text), ":")))
        return false;
    size_t at = span_find_last(text, " at ");
    if (at != SPAN_NOT_FOUND && parse_source_place(span_from(text, at + 4), frame))
        text = span_head(text, at);
    if (text.size)
        frame->name = without_extent(text);
    /* Kernel modules are known by name, and the files of a process by path. */
    if (frame->module.size && !span_contains(frame->module, "/") && frame->address > INT64_MAX)
        frame->kind = KIND_KERNEL;
    return true;
}

/* A frame without a symbol keeps its module in its name. */
static void push_frame(struct dump *dump, struct frame_facts frame, struct buffer *name)
{
    if (span_starts(frame.name, "0x") && frame.module.size) {
        buffer_clear(name);
        buffer_add(name, frame.name);
        buffer_add_text(name, " [");
        buffer_add(name, frame.module);
        buffer_add_char(name, ']');
        frame.name = buffer_span(name);
    }
    dump_push(dump, &frame);
}

static bool is_message(struct span text)
{
    static const char *const first_words[] = {"WARNING:", "ERROR:", "Pass", "Missing"};
    return span_is_any(span_take_word(&text), first_words, COUNT_OF(first_words));
}

static rk_status read_stap(struct reading *reading)
{
    struct dump dump = dump_begin(reading);
    struct buffer name = {0};
    for (struct span line; reading_next_line(reading, &line);) {
        struct span text = span_trim(line);
        struct frame_facts frame;
        if (parse_frame(text, &frame))
            push_frame(&dump, frame, &name);
        else if (looks_like_count(text))
            dump_add_counted(&dump, text);
        else if (text.size && !is_message(text) &&
                 (dump_has_stack(&dump) || span_starts(text, "0x")))
            dump_push(&dump, &(struct frame_facts){.name = text});
    }
    if (dump_has_stack(&dump))
        dump_skip_uncounted(&dump);
    profile_allocated(reading->profile, !name.failed);
    buffer_free(&name);
    return dump_end(&dump);
}

/* Bare addresses could be DTrace's, so some frame before the count must say more. */
static enum bid bid_stap(const struct head *head)
{
    bool is_in_stack = false;
    for (struct span rest = text_part_of(head->lines); rest.size;) {
        struct span text = take_filled_line(&rest);
        struct frame_facts frame;
        if (is_in_stack && looks_like_count(text))
            return BID_LIKELY;
        if (span_starts(text, "0x") && parse_frame(text, &frame))
            is_in_stack |= frame.module.size || span_contains(text, "/0x");
    }
    return BID_NONE;
}

const struct reader stap_reader = {
    .name = "stap",
    .summary = "SystemTap: backtraces, each followed by a count",
    .bid = bid_stap,
    .read = read_stap,
};
