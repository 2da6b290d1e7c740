#include "util/short_name.h"

/* Every step only deletes, so it copies a name over itself. */
struct edit {
    char *start;
    size_t size; /* Of what has been kept. */
    struct span rest;
};

static void keep(struct edit *edit, size_t size)
{
    memmove(edit->start + edit->size, edit->rest.at, size);
    edit->size += size;
    edit->rest = span_from(edit->rest, size);
}

static void drop(struct edit *edit, size_t size)
{
    edit->rest = span_from(edit->rest, size);
}

static struct span kept(const struct edit *edit)
{
    return (struct span){edit->start, edit->size};
}

static bool is_word_byte(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

static bool follows_word(const struct edit *edit)
{
    return edit->size && is_word_byte(edit->start[edit->size - 1]);
}

/* The size of the first of some prefixes that `text` has, or 0. A NULL ends them. */
static size_t prefix_size(struct span text, const char *const *prefixes)
{
    while (*prefixes && !span_starts(text, *prefixes))
        prefixes++;
    return *prefixes ? strlen(*prefixes) : 0;
}

#define PREFIX_SIZE(text, ...) prefix_size((text), (const char *const[]){__VA_ARGS__, NULL})

/* The size of the C++ operator's name that comes next, or 0. Its signs are not brackets. */
static size_t operator_size(const struct edit *edit)
{
    struct span signs = edit->rest;
    if (signs.at[0] != 'o' || follows_word(edit) || !span_strip_prefix(&signs, "operator"))
        return 0;
    size_t size = PREFIX_SIZE(signs, "()", "[]", "<=>", "<<=", "<<", "<=", "<", " new[]",
                              " delete[]", " new", " delete", " ");
    if (!size)
        while (size < signs.size && signs.at[size] && strchr("+-*/%^&|~!=>,", signs.at[size]))
            size++;
    return size ? strlen("operator") + size : 0;
}

/* The size of the bracketed text that `text` starts with, or 0 if it is never closed. Within round,
 * square or curly brackets, "<" and ">" may be comparisons, so they are not counted there. */
static size_t bracketed_size(struct span text)
{
    size_t angles = 0;
    size_t others = 0;
    for (size_t at = 0; at < text.size; at++) {
        char c = text.at[at];
        if (c == '(' || c == '[' || c == '{')
            others++;
        else if (others)
            others -= c == ')' || c == ']' || c == '}';
        else if (c == '<')
            angles++;
        else if (c == '>' && text.at[at - 1] != '-')
            angles--;
        if (!angles && !others)
            return at + 1;
    }
    return 0;
}

/* Of Rust's "<Type as Trait>" or "<impl Trait for Type>", keeps the type without its arguments. */
static void keep_rust_type(struct edit *edit, size_t size)
{
    struct span after = span_from(edit->rest, size);
    struct span type = span_from(span_head(edit->rest, size - 1), 1);
    size_t word = span_find(type, " for ");
    if (span_strip_prefix(&type, "impl ") && word != SPAN_NOT_FOUND)
        type = span_from(type, word);
    for (size_t mark = 1; mark; type = span_from(type, mark))
        mark = PREFIX_SIZE(type, "<", "&", "*const ", "*", "mut ", "dyn ");
    edit->rest = span_head(type, span_find(type, " as "));
    keep(edit, span_head(edit->rest, span_find(edit->rest, "<")).size);
    edit->rest = after;
}

/* Deals with the `size` bytes in angle brackets that come next. */
static void drop_angle_brackets(struct edit *edit, size_t size, bool follows_operator)
{
    bool is_name = PREFIX_SIZE(edit->rest, "<init>", "<clinit>", "<lambda", "<unnamed");
    bool is_first = !edit->size || span_ends(kept(edit), "`");
    bool is_qualifier = span_starts(span_from(edit->rest, size), "::");
    if (!is_name && (is_first ? is_qualifier : span_starts(edit->rest, "<impl "))) {
        keep_rust_type(edit, size);
    } else if (follows_word(edit) || follows_operator) {
        drop(edit, size);
    } else if (!is_name && span_ends(kept(edit), "::")) {
        edit->size -= strlen("::");
        drop(edit, size);
    } else {
        keep(edit, size);
    }
}

static void drop_templates(struct edit *edit)
{
    for (size_t sign = 0; edit->rest.size;) {
        bool follows_operator = sign;
        bool is_angle = edit->rest.at[0] == '<';
        sign = operator_size(edit);
        if (follows_operator && span_starts(edit->rest, " <")) {
            drop(edit, 1);
            sign = 1;
        } else if (!is_angle && !(edit->rest.at[0] == '[' && follows_word(edit) &&
                                  PREFIX_SIZE(edit->rest, "[...]", "[go.shape", "[abi:"))) {
            keep(edit, sign ? sign : 1);
        } else if (bracketed_size(edit->rest)) {
            drop_angle_brackets(edit, bracketed_size(edit->rest), follows_operator);
        } else {
            keep(edit, edit->rest.size);
        }
    }
}

/* What may follow parameters: C++'s qualifiers, or the result in a Java descriptor. */
static void drop_after_parameters(struct edit *edit)
{
    for (size_t size = 1; size; drop(edit, size))
        size = PREFIX_SIZE(edit->rest, " const", " volatile", " &&", " &", " noexcept");
    if (edit->rest.size && edit->rest.at[0] && strchr("BCDFIJLSVZ[", edit->rest.at[0]))
        drop(edit, span_find(edit->rest, "_["));
}

/* A demangler writes the result's type only before a function that is a template. */
static void drop_parameters(struct edit *edit, bool has_result_type)
{
    size_t name_start = 0;
    for (size_t sign = 0; edit->rest.size;) {
        bool follows_name = sign || follows_word(edit) || span_ends(kept(edit), ">");
        sign = operator_size(edit);
        size_t size = edit->rest.at[0] == '(' ? bracketed_size(edit->rest) : sign ? sign : 1;
        if (edit->rest.at[0] == ' ' && has_result_type)
            name_start = edit->size + 1;
        if (edit->rest.at[0] != '(' || !follows_name || !size) {
            keep(edit, size ? size : edit->rest.size);
            continue;
        }
        drop(edit, size);
        drop_after_parameters(edit);
        edit->size -= name_start;
        memmove(edit->start, edit->start + name_start, edit->size);
        name_start = 0;
        has_result_type = false;
    }
}

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

/* Of a path after the name, such as "(lib/shelf.py:3)", keeps the file and line. A folder's name
 * may hold spaces, so the path starts with the first word that has a slash. */
static void drop_folders(struct edit *edit)
{
    keep(edit, span_head(edit->rest, span_find(edit->rest, " ")).size);
    size_t path = 0;
    size_t file = 0;
    for (size_t at = 0; at < edit->rest.size; at++) {
        char c = edit->rest.at[at];
        path = !file && (c == ' ' || c == '(') ? at + 1 : path;
        file = is_slash(c) ? at + 1 : file;
    }
    if (file && span_contains(span_from(edit->rest, file), ".")) {
        keep(edit, path);
        drop(edit, file - path);
    }
    keep(edit, edit->rest.size);
}

/* Whether what follows a dot ends a file's or a host's name, or marks a compiler's copy of a
 * function. */
static bool is_ending(struct span text)
{
    static const char *const endings[] = {"cold", "constprop", "isra", "llvm", "part",
                                          "cpp",  "hpp",       "java", "mjs",  "php",
                                          "dll",  "dylib",     "exe"};
    size_t size = 0;
    while (size < text.size && is_letter(text.at[size]))
        size++;
    struct span after = span_from(text, size);
    if (span_starts(after, "/"))
        return true;
    if (after.size && is_word_byte(after.at[0]) && !span_starts(after, "_["))
        return false;
    if (size <= 2)
        return size ? text.at[0] >= 'a' : text.at[0] != '(';
    return span_is_any(span_head(text, size), endings, COUNT_OF(endings));
}

/* Whether a part of a name means nothing without the part before it. */
static bool needs_owner(struct span part)
{
    struct span after = span_from(part, PREFIX_SIZE(part, "func", "gowrap", "deferwrap"));
    if (after.size && is_digit(after.at[0]))
        return true;
    if (span_strip_prefix(&part, "operator"))
        return !part.size || !is_word_byte(part.at[0]);
    return !part.size || PREFIX_SIZE(part, ":", "/", "{", "<", "$_", "'lambda");
}

bool name_drop_qualifier(struct span *name)
{
    for (struct span rest = *name; rest.size && rest.at[0] != ' ';) {
        char c = rest.at[0];
        bool is_first = rest.at == name->at;
        size_t size = c == '<' || c == '(' || c == '[' || c == '{' ? bracketed_size(rest) : 1;
        bool separates = c == '.' || c == '/' || c == '`' || (c == ':' && span_starts(rest, "::"));
        if (!size)
            return false;
        rest = span_from(rest, size + (separates && c == ':'));
        if (separates && c == ':')
            span_strip_prefix(&rest, ":");
        if (separates && !is_first && !needs_owner(rest) && !(c == '.' && is_ending(rest))) {
            *name = rest;
            return true;
        }
    }
    return false;
}

bool name_drop_place(struct span *name)
{
    struct span function = span_head(*name, span_find(*name, " "));
    struct span place = span_from(*name, function.size + 1);
    bool is_in_brackets = span_starts(place, "(") && span_ends(place, ")");
    bool has_line = span_contains(place, ":") && is_digit(place.at[place.size - 1]);
    if (!function.size || !is_word_byte(function.at[0]) || !(is_in_brackets || has_line))
        return false;
    *name = function;
    return true;
}

static void drop_namespaces(struct edit *edit)
{
    struct span shorter = edit->rest;
    for (struct span last = shorter; name_drop_qualifier(&shorter); last = shorter)
        edit->rest = last;
    keep(edit, edit->rest.size);
}

void buffer_add_short_name(struct buffer *out, struct span name, enum name_level level)
{
    size_t start = out->size;
    buffer_add(out, name);
    if (out->size == start)
        return;
    struct edit edit = {.start = out->at + start, .size = name.size};
    for (enum name_level step = NAME_NO_TEMPLATES; step <= level; step++) {
        edit = (struct edit){.start = edit.start, .rest = kept(&edit)};
        if (step == NAME_NO_TEMPLATES)
            drop_templates(&edit);
        else if (step == NAME_NO_PARAMETERS)
            drop_parameters(&edit, span_contains(name, ">("));
        else if (step == NAME_NO_FOLDERS)
            drop_folders(&edit);
        else
            drop_namespaces(&edit);
    }
    out->size = start + edit.size;
    if (!edit.size)
        buffer_add(out, name);
}
