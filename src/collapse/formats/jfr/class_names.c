#include "collapse/formats/jfr/class_names.h"

static const char *primitive_name(char letter)
{
    static const char *const names['Z' + 1] = {
        ['B'] = "byte", ['C'] = "char", ['D'] = "double", ['F'] = "float",
        ['I'] = "int",  ['J'] = "long", ['S'] = "short",  ['Z'] = "boolean"};
    return is_letter(letter) && letter <= 'Z' ? names[(int)letter] : NULL;
}

/* Removes a last part that is a number, if one of `separators` comes before it. */
static bool strip_number(struct span *name, const char *separators)
{
    size_t start = name->size;
    while (start && (is_hex_digit(name->at[start - 1]) || name->at[start - 1] == 'x'))
        start--;
    struct span number = span_from(*name, start);
    if (start < 2 || !name->at[start - 1] || !strchr(separators, name->at[start - 1]) ||
        !(span_starts(number, "0x") || span_all(number, is_digit)))
        return false;
    name->size = start - 1;
    return true;
}

/* Versions and writers differ: "A$$Lambda$47/4332", "A$$Lambda$88+0x7fca.1356", "A$MH.0x7fca". No
 * Java name starts with a digit, so nothing else looks like these. */
static struct span without_run_numbers(struct span name)
{
    while (strip_number(&name, "./+"))
        continue;
    struct span lambda = name;
    return strip_number(&lambda, "$") && span_ends(lambda, "$$Lambda") ? lambda : name;
}

void buffer_add_class_name(struct buffer *buffer, struct span name)
{
    size_t dimensions = 0;
    while (span_strip_prefix(&name, "["))
        dimensions++;
    if (dimensions && span_strip_prefix(&name, "L"))
        span_strip_suffix(&name, ";");
    else if (dimensions && name.size == 1 && primitive_name(name.at[0]))
        name = span_of(primitive_name(name.at[0]));

    size_t start = buffer->size;
    buffer_add(buffer, without_run_numbers(name));
    buffer_replace(buffer, start, '/', '.');
    for (; dimensions; dimensions--)
        buffer_add_text(buffer, "[]");
}
