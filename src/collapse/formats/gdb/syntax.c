#include "collapse/formats/gdb/syntax.h"

struct span gdb_without_colours(struct span line, struct buffer *scratch)
{
    if (!span_contains(line, "\033["))
        return line;
    buffer_clear(scratch);
    while (line.size) {
        struct span plain = span_head(line, span_find(line, "\033["));
        buffer_add(scratch, plain);
        line = span_from(line, plain.size + 2);
        while (line.size && !is_letter(line.at[0]))
            line = span_from(line, 1);
        line = span_from(line, 1);
    }
    return buffer_span(scratch);
}

struct span gdb_without_prompts(struct span text)
{
    static const char *const prompts[] = {
        "(gdb)",
        "--Type <RET> for more, q to quit, c to continue without paging--",
        "---Type <return> to continue, or q <return> to quit---",
    };
    for (size_t i = 0; i < COUNT_OF(prompts); i++)
        while (span_strip_prefix(&text, prompts[i]))
            text = span_trim_left(text);
    return text;
}

bool gdb_is_thread_header(struct span text)
{
    if (!span_strip_prefix(&text, "Thread "))
        return false;
    struct span id = span_take_word(&text);
    return id.size && is_digit(id.at[0]) && span_starts(text, "(");
}

static int64_t id_after(struct span text, const char *label)
{
    struct span rest = span_from(span_from(text, span_find(text, label)), strlen(label));
    struct span word = span_take_word(&rest);
    return parse_id(span_take(&word, ')'));
}

struct thread_facts gdb_parse_thread(struct span text)
{
    struct span ids = span_take(&text, '"');
    struct thread_facts thread = {.name = span_head(text, span_find_last(text, "\"")),
                                  .process_id = id_after(ids, "(process "),
                                  .thread_id = id_after(ids, "(LWP ")};
    if (thread.thread_id == NO_ID)
        thread.thread_id =
            thread.process_id == NO_ID ? id_after(ids, "Thread ") : thread.process_id;
    return thread;
}

bool gdb_take_frame_number(struct span *text, uint64_t *number)
{
    struct span rest = *text;
    if (!span_starts(rest, "#") || !span_to_unsigned(span_from(span_take_word(&rest), 1), number))
        return false;
    *text = rest;
    return true;
}

static bool is_variable_part(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '@' || c == '#' || c == '.';
}

/* Whether text that follows a " (" is the frame's arguments. A C++ name has parentheses of its
 * own, but they hold types, never "name=", and if empty they do not end the frame. */
static bool starts_arguments(struct span text)
{
    if (span_strip_prefix(&text, ")") || span_strip_prefix(&text, "...)"))
        return !text.size || span_starts(text, " at ") || span_starts(text, " from ");
    size_t size = 0;
    while (size < text.size && is_variable_part(text.at[size]))
        size++;
    return size && span_starts(span_from(text, size), "=");
}

static size_t find_arguments(struct span text)
{
    for (size_t at = 0; at + 1 < text.size; at++)
        if (text.at[at] == ' ' && text.at[at + 1] == '(' &&
            starts_arguments(span_from(text, at + 2)))
            return at;
    return SPAN_NOT_FOUND;
}

/* Parses the end of a frame. False if it has none. */
static bool parse_origin(struct span text, struct frame_facts *facts)
{
    size_t at = span_find_last(text, ") at ");
    if (at != SPAN_NOT_FOUND && parse_source_place(span_from(text, at + 5), facts))
        return true;
    if (span_ends(text, ")"))
        return true;
    size_t from = span_find_last(text, ") from ");
    if (from != SPAN_NOT_FOUND)
        facts->module = span_from(text, from + 7);
    return from != SPAN_NOT_FOUND;
}

bool gdb_parse_frame(struct span text, struct gdb_frame *frame)
{
    *frame = (struct gdb_frame){0};
    struct span rest = text;
    frame->has_address = parse_address(span_take_word(&rest), &frame->facts.address) &&
                         span_is(span_take_word(&rest), "in");
    if (frame->has_address)
        text = rest;
    size_t end = find_arguments(text);
    frame->has_arguments = end != SPAN_NOT_FOUND;
    if (!frame->has_arguments && span_starts(text, "<") && span_ends(text, ">")) {
        /* "<signal handler called>" and its like. */
        frame->facts.name = text;
        frame->is_whole = true;
        return true;
    }
    if (!frame->has_arguments)
        end = span_find(text, " (");
    frame->facts.name = span_trim_right(span_head(text, end));
    frame->is_whole = parse_origin(span_from(text, end), &frame->facts);
    return end != SPAN_NOT_FOUND;
}
