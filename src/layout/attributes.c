#include "layout/attributes.h"

#include "layout/entities.h"
#include "util/settings_file.h"

enum { MOST_ATTRIBUTES = 64 };

struct parser {
    rk_attributes *attributes;
    struct settings_file file;
    struct frame_attributes *frame;
    struct buffer value;
    struct buffer folded;
    bool failed;
};

static void drop(struct parser *parser, struct span what, const char *why)
{
    rk_error *warning = &parser->attributes->warning;
    if (warning->status == RK_OK)
        settings_locate(&parser->file,
                        fail_with(warning, RK_ERROR_DATA, "dropped '%.*s', and any like it: %s",
                                  SPAN_QUOTE(what), why),
                        warning);
}

/* Browsers ignore case in these, and blanks and control characters in a URL's scheme. */
static struct span fold(struct parser *parser, struct span text)
{
    buffer_clear(&parser->folded);
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.at[i] > ' ')
            buffer_add_char(&parser->folded,
                            (char)(is_letter(text.at[i]) ? text.at[i] | 0x20 : text.at[i]));
    return buffer_span(&parser->folded);
}

static bool is_name_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.';
}

/* Returns NULL, or why the attribute cannot be written. */
static const char *objection(struct parser *parser, struct span name, struct span value)
{
    struct span local = name;
    span_strip_prefix(&local, "xlink:");
    if (!span_all(local, is_name_character) || !is_letter(local.at[0]))
        return "it is not an attribute's name";
    local = fold(parser, local);
    if (span_starts(local, "on"))
        return "it is an event handler";
    if (span_starts(local, "xml") || span_starts(local, "data-rk"))
        return "its name is reserved";
    if (!span_is(local, "href"))
        return NULL;
    value = fold(parser, value);
    bool runs = span_starts(value, "javascript:") || span_starts(value, "vbscript:") ||
                span_starts(value, "data:");
    return runs ? "the link would run a script" : NULL;
}

static uint32_t add_value(struct parser *parser, struct span escaped)
{
    buffer_clear(&parser->value);
    buffer_add_unescaped(&parser->value, escaped);
    return intern_add(&parser->attributes->strings, buffer_span(&parser->value));
}

/* Says whether the attribute was accepted. A name given twice keeps its last value. */
static bool set_attribute(struct parser *parser, struct span name, struct span escaped)
{
    struct frame_attributes *frame = parser->frame;
    struct attribute attribute = {.value = add_value(parser, escaped)};
    const char *why = frame->list.count < MOST_ATTRIBUTES
                          ? objection(parser, name, buffer_span(&parser->value))
                          : "the frame has too many attributes";
    if (why) {
        drop(parser, name, why);
        return false;
    }
    attribute.name = intern_add(&parser->attributes->strings, name);
    for (size_t i = 0; i < frame->list.count; i++) {
        if (frame->list.at[i].name == attribute.name) {
            frame->list.at[i] = attribute;
            return true;
        }
    }
    parser->failed |= !vec_push(&frame->list, attribute);
    return true;
}

/* a="1" b='2' c=3 */
static void set_extra_attributes(struct parser *parser, struct span text)
{
    while ((text = span_trim(text)).size) {
        if (!span_contains(text, "=")) {
            drop(parser, text, "it has no value");
            return;
        }
        struct span name = span_trim(span_take(&text, '='));
        text = span_trim(text);
        struct span value = span_strip_prefix(&text, "\"")  ? span_take(&text, '"')
                            : span_strip_prefix(&text, "'") ? span_take(&text, '\'')
                                                            : span_take_word(&text);
        set_attribute(parser, name, value);
    }
}

static struct span find_value(struct span fields, const char *key)
{
    struct span found = {0};
    while (fields.size) {
        struct span value = span_take(&fields, '\t');
        if (span_is(span_trim(span_take(&value, '=')), key))
            found = span_trim_right(value);
    }
    return found;
}

static void parse_fields(struct parser *parser, struct span fields)
{
    static const char *const plain_keys[] = {"id", "class"};
    struct span value = find_value(fields, "title");
    if (value.size)
        parser->frame->title = add_value(parser, value);
    for (size_t i = 0; i < COUNT_OF(plain_keys); i++)
        if ((value = find_value(fields, plain_keys[i])).size)
            set_attribute(parser, span_of(plain_keys[i]), value);
    set_extra_attributes(parser, find_value(fields, "g_extra"));

    value = find_value(fields, "href");
    if (value.size && set_attribute(parser, SPAN("xlink:href"), value)) {
        parser->frame->is_link = true;
        value = find_value(fields, "target");
        set_attribute(parser, SPAN("target"), value.size ? value : SPAN("_top"));
        set_extra_attributes(parser, find_value(fields, "a_extra"));
    }
}

static rk_status parse_file(struct parser *parser, rk_error *error)
{
    rk_attributes *attributes = parser->attributes;
    TRY(settings_check_text(&parser->file, error));
    for (struct span line; settings_next_line(&parser->file, &line);) {
        if (!span_contains(line, "\t"))
            drop(parser, line, "no tab follows the frame's name");
        uint32_t id = intern_add(&attributes->frame_names, span_take(&line, '\t'));
        if (!vec_extend(&attributes->frames, (size_t)id + 1))
            return fail_memory(error);
        parser->frame = &attributes->frames.at[id];
        parse_fields(parser, line);
    }
    bool failed = parser->failed || parser->value.failed || parser->folded.failed ||
                  attributes->frame_names.failed || attributes->strings.failed;
    return failed ? fail_memory(error) : RK_OK;
}

rk_status rk_attributes_parse(rk_attributes **attributes, const char *text, size_t size,
                              const char *name, rk_error *error)
{
    struct parser parser = {.file = {{text, size}, name, 0}};
    parser.attributes = calloc(1, sizeof *parser.attributes);
    rk_status status = parser.attributes ? parse_file(&parser, error) : fail_memory(error);
    buffer_free(&parser.value);
    buffer_free(&parser.folded);
    if (status != RK_OK)
        rk_attributes_free(parser.attributes);
    *attributes = status == RK_OK ? parser.attributes : NULL;
    return status;
}

const char *rk_attributes_warning(const rk_attributes *attributes)
{
    return attributes->warning.status == RK_OK ? NULL : attributes->warning.message;
}

void rk_attributes_free(rk_attributes *attributes)
{
    if (!attributes)
        return;
    for (size_t i = 0; i < attributes->frames.count; i++)
        vec_free(&attributes->frames.at[i].list);
    vec_free(&attributes->frames);
    intern_free(&attributes->frame_names);
    intern_free(&attributes->strings);
    free(attributes);
}
