#include "util/json_writer.h"

#include "util/utf8.h"

enum { NUMBER_PLACES = 6 };

static void add_quoted(struct buffer *text, struct span value)
{
    buffer_add_char(text, '"');
    while (value.size) {
        uint32_t code = utf8_take(&value);
        if (code == '"' || code == '\\')
            buffer_add_char(text, '\\');
        if (code < ' ' || code == '<' || code == 0x7f || code == 0xfffe || code == 0xffff)
            buffer_printf(text, "\\u%04x", (unsigned)code);
        else
            buffer_add_character(text, code);
    }
    buffer_add_char(text, '"');
}

static void break_line(struct json_writer *json, int depth)
{
    buffer_printf(&json->text, "\n%*s", 2 * depth, "");
}

static void begin_value(struct json_writer *json, const char *key)
{
    if (json->needs_comma)
        buffer_add_char(&json->text, ',');
    if (json->depth && json->depth <= json->indented_depth)
        break_line(json, json->depth);
    else if (json->needs_comma && json->indented_depth)
        buffer_add_char(&json->text, ' ');
    if (key) {
        add_quoted(&json->text, span_of(key));
        buffer_add_text(&json->text, json->indented_depth ? ": " : ":");
    }
    json->needs_comma = true;
}

void json_open(struct json_writer *json, const char *key, char bracket)
{
    begin_value(json, key);
    buffer_add_char(&json->text, bracket);
    json->depth++;
    json->needs_comma = false;
}

void json_close(struct json_writer *json, char bracket)
{
    if (json->needs_comma && json->depth <= json->indented_depth)
        break_line(json, json->depth - 1);
    buffer_add_char(&json->text, bracket);
    json->needs_comma = true;
    if (--json->depth == 0 && json->indented_depth)
        buffer_add_char(&json->text, '\n');
}

void json_string(struct json_writer *json, const char *key, struct span value)
{
    begin_value(json, key);
    add_quoted(&json->text, value);
}

void json_text(struct json_writer *json, const char *key, const char *value)
{
    json_string(json, key, span_of(value));
}

void json_decimal(struct json_writer *json, const char *key, struct decimal value)
{
    begin_value(json, key);
    buffer_add_decimal(&json->text, value);
}

void json_number(struct json_writer *json, const char *key, double value)
{
    json_decimal(json, key, decimal_from_double(value, NUMBER_PLACES));
}

void json_bool(struct json_writer *json, const char *key, bool value)
{
    begin_value(json, key);
    buffer_add_text(&json->text, value ? "true" : "false");
}
