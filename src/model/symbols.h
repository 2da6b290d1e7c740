/* What frames are made of: strings, functions, locations and mappings, each interned.
 *
 * A zeroed table is empty, and id 0 of every kind means "none". After a failed allocation new ids
 * are 0 and symbols_failed() holds. The structs are compared as bytes, so they have no padding. */
#ifndef MODEL_SYMBOLS_H
#define MODEL_SYMBOLS_H

#include "util/intern.h"

typedef uint32_t string_id;
typedef uint32_t function_id;
typedef uint32_t location_id;
typedef uint32_t mapping_id;

enum function_kind { KIND_PLAIN, KIND_KERNEL, KIND_JIT, KIND_WAKER };

struct function {
    int64_t start_line;
    string_id name; /* What graphs, folded text, filters and repair go by. */
    string_id system_name;
    string_id file;
    string_id module;
    uint32_t kind;
    uint32_t is_unsymbolized; /* The profiler had no symbol, so the reader made the name up. */
};

struct location {
    uint64_t address;
    int64_t line;
    int64_t column;
    /* In a chart, the number that the parts of one call share, if it must be drawn in parts. */
    uint64_t split_call;
    function_id function;
    mapping_id mapping;
    uint32_t is_inlined; /* Into the frame before it. */
    uint32_t is_folded;  /* The linker gave several functions this address. */
};

enum mapping_flag {
    MAPPING_HAS_FUNCTIONS = 1,
    MAPPING_HAS_FILES = 2,
    MAPPING_HAS_LINES = 4,
    MAPPING_HAS_INLINED_FRAMES = 8
};

struct mapping {
    uint64_t start;
    uint64_t limit;
    uint64_t offset;
    uint64_t flags;
    string_id file;
    string_id build_id;
};

struct symbols {
    struct intern strings;
    struct intern functions;
    struct intern locations;
    struct intern mappings;
    id_vec bare_locations; /* For each string, the location that is that name and nothing more. */
    bool failed;
};

void symbols_free(struct symbols *symbols);
bool symbols_failed(const struct symbols *symbols);

static inline string_id symbols_add_string(struct symbols *symbols, struct span text)
{
    return intern_add(&symbols->strings, text);
}

function_id symbols_add_function(struct symbols *symbols, struct function function);
location_id symbols_add_location(struct symbols *symbols, struct location location);
mapping_id symbols_add_mapping(struct symbols *symbols, struct mapping mapping);

/* The location of a frame of which only the name is known. */
location_id symbols_add_bare(struct symbols *symbols, string_id name);

static inline location_id symbols_add_named(struct symbols *symbols, struct span name)
{
    string_id id = symbols_add_string(symbols, name);
    location_id known = id < symbols->bare_locations.count ? symbols->bare_locations.at[id] : 0;
    return known ? known : symbols_add_bare(symbols, id);
}

/* The same location, in a function of another name. */
location_id symbols_rename(struct symbols *symbols, location_id location, struct span name);

/* Lends a string for the life of the table. A NUL follows it. */
static inline struct span symbols_string(const struct symbols *symbols, string_id id)
{
    return intern_key(&symbols->strings, id);
}

struct function symbols_function(const struct symbols *symbols, function_id id);
struct location symbols_location(const struct symbols *symbols, location_id id);
struct mapping symbols_mapping(const struct symbols *symbols, mapping_id id);

/* The name of a location's function. */
string_id symbols_name_id(const struct symbols *symbols, location_id id);
struct span symbols_name(const struct symbols *symbols, location_id id);

/* These copy one thing, and all that it refers to, from another table. */
string_id symbols_copy_string(struct symbols *symbols, const struct symbols *from, string_id id);
mapping_id symbols_copy_mapping(struct symbols *symbols, const struct symbols *from, mapping_id id);
location_id symbols_copy_location(struct symbols *symbols, const struct symbols *from,
                                  location_id id);

/* A name without its "_[k]", "_[j]", "_[i]" or "_[w]", which is never shown. */
struct span name_without_suffix(struct span name);

#endif
