#include "collapse/formats/jstack/syntax.h"

#include "util/utf8.h"

enum java_state java_state_named(struct span word)
{
    static const char *const waiting[] = {
        "WAITING", "TIMED_WAITING", "BLOCKED",  "NEW",       "TERMINATED",
        "waiting", "Object.wait()", "sleeping", "suspended",
    };
    if (span_is(word, "RUNNABLE"))
        return JAVA_STATE_RUNNABLE;
    if (span_is(word, "runnable"))
        return JAVA_STATE_UNBLOCKED;
    return span_is_any(word, waiting, COUNT_OF(waiting)) ? JAVA_STATE_WAITING : JAVA_STATE_UNKNOWN;
}

static bool identifies_thread(struct span field)
{
    static const char *const keys[] = {"tid=", "prio=", "os_prio=", "id=", "Id=", "t@"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (span_starts(field, keys[i]))
            return true;
    return span_starts(field, "#") && span_all(span_from(field, 1), is_digit);
}

bool java_parse_header(struct span text, struct java_header *header)
{
    if (!span_strip_prefix(&text, "\""))
        return false;
    /* Quotes in a name are not escaped, and a later field may quote another thread's. */
    *header = (struct java_header){.name = span_head(text, span_find(text, "\" "))};
    bool is_thread = false;
    for (struct span fields = span_from(text, header->name.size + 1); fields.size;) {
        struct span field = span_take_word(&fields);
        is_thread |= identifies_thread(field);
        if (header->state == JAVA_STATE_UNKNOWN)
            header->state = java_state_named(field);
    }
    return is_thread;
}

bool java_take_state(struct span *text, struct span *word)
{
    if (!span_strip_prefix(text, "java.lang.Thread.State:"))
        return false;
    *word = span_take_word(text);
    return true;
}

bool java_parse_frame(struct span text, struct frame_facts *frame)
{
    *frame = (struct frame_facts){.name = span_take(&text, '(')};
    size_t end = span_find(text, ")");
    if (end == SPAN_NOT_FOUND || !frame->name.size)
        return false;
    struct span place = span_head(text, end);
    struct span source = span_base_name(place);
    if (source.size < place.size)
        frame->module = span_head(place, place.size - source.size - 1);
    parse_source_place(source, frame);
    return true;
}

static bool is_word_part(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || (unsigned char)c > 0x7f;
}

/* What precedes the class. */
static struct span package_of(struct span method)
{
    struct span class = span_head(method, span_find_last(method, "."));
    size_t dot = span_find_last(class, ".");
    return span_head(class, dot == SPAN_NOT_FOUND ? 0 : dot);
}

void buffer_add_short_packages(struct buffer *buffer, struct span method)
{
    struct span package = package_of(method);
    bool is_in_word = false;
    for (struct span rest = package; rest.size;) {
        struct span character = utf8_head(rest, 1);
        bool is_part = is_word_part(character.at[0]);
        if (!is_part || !is_in_word)
            buffer_add(buffer, character);
        is_in_word = is_part;
        rest = span_from(rest, character.size);
    }
    buffer_add(buffer, span_from(method, package.size));
}
