#include "model/symbols.h"

_Static_assert(sizeof(struct function) == 32, "padding would be hashed");
_Static_assert(sizeof(struct location) == 48, "padding would be hashed");
_Static_assert(sizeof(struct mapping) == 40, "padding would be hashed");

void symbols_free(struct symbols *symbols)
{
    intern_free(&symbols->strings);
    intern_free(&symbols->functions);
    intern_free(&symbols->locations);
    intern_free(&symbols->mappings);
    vec_free(&symbols->bare_locations);
    symbols->failed = false;
}

bool symbols_failed(const struct symbols *symbols)
{
    return symbols->failed || symbols->strings.failed || symbols->functions.failed ||
           symbols->locations.failed || symbols->mappings.failed;
}

function_id symbols_add_function(struct symbols *symbols, struct function function)
{
    return intern_add(&symbols->functions, BYTES_OF(function));
}

location_id symbols_add_location(struct symbols *symbols, struct location location)
{
    return intern_add(&symbols->locations, BYTES_OF(location));
}

mapping_id symbols_add_mapping(struct symbols *symbols, struct mapping mapping)
{
    return intern_add(&symbols->mappings, BYTES_OF(mapping));
}

location_id symbols_add_bare(struct symbols *symbols, string_id name)
{
    function_id function = symbols_add_function(symbols, (struct function){.name = name});
    location_id location = symbols_add_location(symbols, (struct location){.function = function});
    if (vec_extend(&symbols->bare_locations, (size_t)name + 1))
        symbols->bare_locations.at[name] = location;
    else
        symbols->failed = true;
    return location;
}

location_id symbols_rename(struct symbols *symbols, location_id location, struct span name)
{
    struct location renamed = symbols_location(symbols, location);
    struct function function = symbols_function(symbols, renamed.function);
    string_id name_id = symbols_add_string(symbols, name);
    if (name_id == function.name)
        return location;
    function.name = name_id;
    function.is_unsymbolized = false;
    renamed.function = symbols_add_function(symbols, function);
    return symbols_add_location(symbols, renamed);
}

/* Id 0 has the empty key, which leaves the record zero. */
static void load(void *record, const struct intern *table, uint32_t id)
{
    struct span key = intern_key(table, id);
    memcpy(record, key.at, key.size);
}

struct function symbols_function(const struct symbols *symbols, function_id id)
{
    struct function function = {0};
    load(&function, &symbols->functions, id);
    return function;
}

struct location symbols_location(const struct symbols *symbols, location_id id)
{
    struct location location = {0};
    load(&location, &symbols->locations, id);
    return location;
}

struct mapping symbols_mapping(const struct symbols *symbols, mapping_id id)
{
    struct mapping mapping = {0};
    load(&mapping, &symbols->mappings, id);
    return mapping;
}

string_id symbols_name_id(const struct symbols *symbols, location_id id)
{
    return symbols_function(symbols, symbols_location(symbols, id).function).name;
}

struct span symbols_name(const struct symbols *symbols, location_id id)
{
    return symbols_string(symbols, symbols_name_id(symbols, id));
}

string_id symbols_copy_string(struct symbols *symbols, const struct symbols *from, string_id id)
{
    return id ? symbols_add_string(symbols, symbols_string(from, id)) : 0;
}

mapping_id symbols_copy_mapping(struct symbols *symbols, const struct symbols *from, mapping_id id)
{
    if (!id)
        return 0;
    struct mapping mapping = symbols_mapping(from, id);
    mapping.file = symbols_copy_string(symbols, from, mapping.file);
    mapping.build_id = symbols_copy_string(symbols, from, mapping.build_id);
    return symbols_add_mapping(symbols, mapping);
}

location_id symbols_copy_location(struct symbols *symbols, const struct symbols *from,
                                  location_id id)
{
    struct location location = symbols_location(from, id);
    struct function function = symbols_function(from, location.function);
    function.name = symbols_copy_string(symbols, from, function.name);
    function.system_name = symbols_copy_string(symbols, from, function.system_name);
    function.file = symbols_copy_string(symbols, from, function.file);
    function.module = symbols_copy_string(symbols, from, function.module);
    location.function = symbols_add_function(symbols, function);
    location.mapping = symbols_copy_mapping(symbols, from, location.mapping);
    return symbols_add_location(symbols, location);
}

struct span name_without_suffix(struct span name)
{
    static const char *const suffixes[] = {"_[k]", "_[j]", "_[i]", "_[w]"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (span_strip_suffix(&name, suffixes[i]))
            break;
    return name;
}
