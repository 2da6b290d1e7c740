#include "collapse/common/native_names.h"

#include "util/utf8.h"

enum { RUST_HASH_DIGITS = 16 };

struct span name_without_offset(struct span name)
{
    size_t plus = span_find_last(name, "+0x");
    bool has_offset = plus != SPAN_NOT_FOUND && span_all(span_from(name, plus + 3), is_hex_digit);
    return has_offset ? span_head(name, plus) : name;
}

/* How many bytes at `at` are an operator's symbol, such as the "<<" of "operator<<". */
static size_t operator_size(struct span name, size_t at)
{
    static const char *const symbols[] = {"()", "->*", "->", "<=>", "<<", ">>", "<", ">"};
    if (!span_ends(span_head(name, at), "operator"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (span_starts(span_from(name, at), symbols[i]))
            return strlen(symbols[i]);
    return 0;
}

/* The first offset outside all brackets at which `is_wanted` holds, or the name's size. */
static size_t find_outside_brackets(struct span name, bool (*is_wanted)(struct span, size_t))
{
    size_t depth = 0;
    for (size_t at = 0; at < name.size;) {
        char c = name.at[at];
        size_t symbol = c == '(' || c == '<' || c == '>' || c == '-' ? operator_size(name, at) : 0;
        if (!symbol && !depth && is_wanted(name, at))
            return at;
        if (!symbol && c == '-' && span_starts(span_from(name, at), "->"))
            symbol = 2;
        if (!symbol && (c == '(' || c == '<' || c == '[' || c == '{'))
            depth++;
        if (!symbol && depth && (c == ')' || c == '>' || c == ']' || c == '}'))
            depth--;
        at += symbol ? symbol : 1;
    }
    return name.size;
}

static bool starts_arguments(struct span name, size_t at)
{
    return name.at[at] == '(' && at > 0 && name.at[at - 1] != '.' &&
           !span_starts(span_from(name, at), "(anonymous namespace)");
}

struct span name_without_arguments(struct span name)
{
    return span_head(name, find_outside_brackets(name, starts_arguments));
}

/* What follows a list of arguments and its qualifiers, if that is a "::". Otherwise nothing. */
static struct span after_arguments(struct span list)
{
    size_t at = 0;
    for (size_t depth = 0; at < list.size && (depth || !at); at++)
        depth += list.at[at] == '(' ? 1 : list.at[at] == ')' ? SIZE_MAX : 0;
    struct span rest = span_from(list, at);
    span_strip_prefix(&rest, " const");
    span_strip_prefix(&rest, " volatile");
    if (!span_strip_prefix(&rest, " &&"))
        span_strip_prefix(&rest, " &");
    return span_starts(rest, "::") ? rest : SPAN("");
}

struct span name_with_local_parts(struct span name, struct buffer *scratch)
{
    buffer_clear(scratch);
    while (name.size) {
        struct span part = name_without_arguments(name);
        buffer_add(scratch, part);
        name = after_arguments(span_from(name, part.size));
    }
    return buffer_span(scratch);
}

static bool starts_inlining_arrow(struct span name, size_t at)
{
    return at > 0 && name.at[at - 1] != ' ' && span_starts(span_from(name, at), "->");
}

struct span name_take_caller(struct span *chain)
{
    struct span caller = span_head(*chain, find_outside_brackets(*chain, starts_inlining_arrow));
    *chain = span_from(*chain, caller.size + 2);
    return caller;
}

static bool strip_rust_hash(struct span *name)
{
    if (name->size <= RUST_HASH_DIGITS)
        return false;
    struct span path = span_head(*name, name->size - RUST_HASH_DIGITS);
    if (!span_all(span_from(*name, path.size), is_hex_digit) || !span_strip_suffix(&path, "::h"))
        return false;
    *name = path;
    return true;
}

/* Takes one "$..$" and adds what it stands for, if it is an escape. */
static bool take_rust_escape(struct span *rest, struct buffer *buffer)
{
    static const struct {
        const char *code;
        char character;
    } escapes[] = {{"SP", '@'}, {"BP", '*'}, {"RF", '&'}, {"LT", '<'},
                   {"GT", '>'}, {"LP", '('}, {"RP", ')'}, {"C", ','}};
    struct span after = *rest;
    if (!span_strip_prefix(&after, "$"))
        return false;
    struct span code = span_take(&after, '$');
    uint64_t character = 0;
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (span_is(code, escapes[i].code))
            character = (uint64_t)escapes[i].character;
    if (!character &&
        !(span_strip_prefix(&code, "u") && code.size <= 6 && span_to_hex(code, &character)))
        return false;
    buffer_add_character(buffer, (uint32_t)character);
    *rest = after;
    return true;
}

void buffer_add_native_name(struct buffer *buffer, struct span name, bool stays_raw)
{
    name = stays_raw ? name : span_trim_right(name);
    if (stays_raw || !strip_rust_hash(&name)) {
        buffer_add(buffer, name);
        return;
    }
    for (bool starts_part = true; name.size;) {
        /* The compiler puts "_" before a part of the path that would start with an escape. */
        if (starts_part && span_starts(name, "_$"))
            name = span_from(name, 1);
        starts_part = name.at[0] == ':' || name.at[0] == '`';
        if (span_strip_prefix(&name, "..")) {
            buffer_add_text(buffer, "::");
        } else if (!take_rust_escape(&name, buffer)) {
            buffer_add_char(buffer, name.at[0]);
            name = span_from(name, 1);
        }
    }
}
