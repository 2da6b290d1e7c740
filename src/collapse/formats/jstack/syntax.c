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

static void parse_field(struct span field, struct java_header *header, bool *is_thread)
{
    static const char *const java_ids[] = {"#", "id=", "Id=", "t@"};
    /* "nid=0x1f", or "[31]" where a carrier thread has none. "[0x7f3a]" is a stack address. */
    if (span_strip_prefix(&field, "nid=") ||
        (!span_starts(field, "[0x") && span_strip_prefix(&field, "[") &&
         span_strip_suffix(&field, "]"))) {
        header->id = parse_id(field) > 0 ? parse_id(field) : header->id;
        return;
    }
    if (span_starts(field, "tid=") || span_starts(field, "prio=") ||
        span_starts(field, "os_prio=") || span_starts(field, "t@"))
        *is_thread = header->is_unmistakable = true;
    for (size_t i = 0; i < COUNT_OF(java_ids) && header->id == NO_ID; i++) {
        if (span_strip_prefix(&field, java_ids[i])) {
            header->id = parse_id(field);
            *is_thread |= i > 0 || header->id != NO_ID;
        }
    }
    if (header->state == JAVA_STATE_UNKNOWN)
        header->state = java_state_named(field);
}

/* `#22 "name"[ virtual][ STATE TIME]`. JDK 25 added the last two. */
static bool parse_file_header(struct span text, struct java_header *header)
{
    *header =
        (struct java_header){.id = parse_id(span_take_word(&text)), .is_from_file_dump = true};
    size_t end = span_strip_prefix(&text, "\"") ? span_find_last(text, "\"") : SPAN_NOT_FOUND;
    if (header->id == NO_ID || end == SPAN_NOT_FOUND)
        return false;
    header->name = span_head(text, end);
    text = span_from(text, end + 1);
    span_strip_prefix(&text, " virtual");
    struct span state = span_take_word(&text);
    header->state = java_state_named(state);
    header->is_unmistakable = true;
    return !state.size || header->state != JAVA_STATE_UNKNOWN;
}

bool java_parse_header(struct span text, struct java_header *header)
{
    if (span_strip_prefix(&text, "#"))
        return parse_file_header(text, header);
    if (!span_strip_prefix(&text, "\""))
        return false;
    /* Quotes in a name are not escaped, and a later field may quote another thread's. */
    struct span name = span_head(text, MIN(span_find(text, "\" #"), span_find(text, "\" prio=")));
    if (name.size == text.size)
        name = span_head(text, span_find(text, "\" "));
    *header = (struct java_header){.name = name, .id = NO_ID};
    bool is_thread = false;
    for (struct span fields = span_from(text, name.size + 1); fields.size;)
        parse_field(span_take_word(&fields), header, &is_thread);
    header->is_unmistakable |= header->state != JAVA_STATE_UNKNOWN;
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
    if (!parse_source_place(source, frame) && span_contains(source, "."))
        frame->file = source;
    return true;
}

bool java_is_bare_frame(struct span text)
{
    struct span method = span_head(text, span_find(text, "("));
    return method.size < text.size && span_ends(text, ")") && span_contains(method, ".") &&
           !span_contains(method, " ");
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
