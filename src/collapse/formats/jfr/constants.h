/* A chunk's constant pools, and the decoding of the structs that events and constants are.
 *
 * Loading only notes where each constant starts. One is decoded when an event first refers to it,
 * and most never are. */
#ifndef COLLAPSE_FORMATS_JFR_CONSTANTS_H
#define COLLAPSE_FORMATS_JFR_CONSTANTS_H

#include "collapse/formats/jfr/metadata.h"

struct jfr_constant {
    const struct jfr_type *type;
    uint64_t key;
    uint32_t offset;
};

/* One more than a constant's place in its chunk's list, or 0 for a key that is not defined. */
typedef uint32_t constant_id;

struct jfr_chunk {
    struct span bytes;
    struct jfr_metadata metadata;
    const struct jfr_type *string_type;
    VEC(struct jfr_constant) constants;
    struct index constants_by_key;
    bool failed; /* Memory ran out. */
};

/* A decoded struct. A value counts only if the type has a field of that role. It is the number or
 * key itself, or else the offset of the string or array in the chunk. */
struct jfr_struct {
    const struct jfr_type *type; /* NULL for a constant that is not defined. */
    uint64_t values[ROLE_COUNT];
};

/* Replaces the content of a chunk, which is zeroed at first, and borrows the bytes. Returns NULL,
 * or what is damaged, as a clause. Either way, release it with jfr_chunk_free(). */
const char *jfr_chunk_load(struct jfr_chunk *chunk, struct span bytes, size_t metadata_offset);
void jfr_chunk_free(struct jfr_chunk *chunk);

/* For the function below. */
void jfr_take_mixed_struct(const struct jfr_chunk *chunk, struct cursor *cursor,
                           const struct jfr_type *type, struct jfr_struct *result);

static inline void jfr_take_struct(const struct jfr_chunk *chunk, struct cursor *cursor,
                                   const struct jfr_type *type, struct jfr_struct *result)
{
    if (!type->is_all_varints) {
        jfr_take_mixed_struct(chunk, cursor, type, result);
        return;
    }
    struct cursor local = *cursor;
    const struct jfr_field *end = type->fields + type->field_count;
    for (const struct jfr_field *field = type->fields; field < end; field++)
        result->values[field->role] = jfr_varint(&local);
    result->type = type;
    *cursor = local;
}

void jfr_load_constant(const struct jfr_chunk *chunk, constant_id id, struct jfr_struct *result);
constant_id jfr_find_constant(const struct jfr_chunk *chunk, const struct jfr_type *type,
                              uint64_t key);

static inline const struct jfr_field *jfr_field_of(const struct jfr_struct *of, enum jfr_role role)
{
    return of->type ? of->type->by_role[role] : NULL;
}

/* The functions below give 0, or nothing, for a field that is missing or of another kind. */

static inline uint64_t jfr_integer(const struct jfr_struct *of, enum jfr_role role)
{
    const struct jfr_field *field = jfr_field_of(of, role);
    bool is_integer = field && !field->is_array &&
                      (field->encoding == ENCODING_VARINT || field->encoding == ENCODING_BYTE);
    return is_integer ? of->values[role] : 0;
}

/* A float or an integer. */
double jfr_real(const struct jfr_struct *of, enum jfr_role role);

static inline constant_id jfr_reference(const struct jfr_chunk *chunk, const struct jfr_struct *of,
                                        enum jfr_role role)
{
    const struct jfr_field *field = jfr_field_of(of, role);
    bool is_key = field && !field->is_array && field->encoding == ENCODING_KEY;
    return is_key ? jfr_find_constant(chunk, field->type, of->values[role]) : 0;
}

/* Add a string to `text`. A reference to a class, a symbol or a state gives its name. */
void jfr_add_text(const struct jfr_chunk *chunk, const struct jfr_struct *of, enum jfr_role role,
                  struct buffer *text);
void jfr_add_name(const struct jfr_chunk *chunk, constant_id id, struct buffer *text);

#endif
