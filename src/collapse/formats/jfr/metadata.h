/* A chunk's own description of its types. Writers differ in ids and in the order of fields, so
 * everything is decoded by this, and fields are known by name. */
#ifndef COLLAPSE_FORMATS_JFR_METADATA_H
#define COLLAPSE_FORMATS_JFR_METADATA_H

#include "collapse/formats/jfr/encoding.h"
#include "util/intern.h"

/* The fields that are used. Several names can share one. */
enum jfr_role {
    ROLE_NONE,
    ROLE_START,
    ROLE_DURATION,
    ROLE_TIME_SPAN,
    ROLE_THREAD,
    ROLE_STARTED_THREAD,
    ROLE_STACK,
    ROLE_STATE,
    ROLE_CLASS,
    ROLE_SAMPLES,
    ROLE_WEIGHT,
    ROLE_SIZE,
    ROLE_TLAB_SIZE,
    ROLE_TRUNCATED,
    ROLE_FRAMES,
    ROLE_METHOD,
    ROLE_LINE,
    ROLE_TYPE,
    ROLE_NAME,
    ROLE_VALUE,
    ROLE_ID,
    ROLE_OS_NAME,
    ROLE_OS_ID,
    ROLE_JAVA_NAME,
    ROLE_JAVA_ID,
    ROLE_COUNT
};

enum jfr_encoding {
    ENCODING_VARINT,
    ENCODING_KEY, /* Into the pool of the field's type. */
    ENCODING_BYTE,
    ENCODING_FLOAT,
    ENCODING_DOUBLE,
    ENCODING_STRING,
    ENCODING_STRUCT
};

struct jfr_type;

struct jfr_field {
    const struct jfr_type *type;
    uint64_t type_id;
    enum jfr_encoding encoding; /* Of the field, or of each item of an array. */
    enum jfr_role role;
    bool is_array;
};

struct jfr_type {
    uint64_t id;
    struct span name;
    enum jfr_encoding encoding;
    bool has_events;     /* In the chunk that was last loaded. */
    bool is_all_varints; /* It is a struct of only numbers and keys. */
    const struct jfr_field *fields;
    size_t field_count;
    const struct jfr_field *by_role[ROLE_COUNT];
};

struct jfr_metadata {
    VEC(struct jfr_type) types;
    VEC(struct jfr_field) fields;
    struct index types_by_id;
    struct intern strings;
    struct buffer source; /* What it was parsed from, if that was sound. */
    bool failed;          /* Memory ran out. */
};

/* Replaces the metadata, which is zeroed at first, with what the fields of its record say. Returns
 * whether they were sound. */
bool jfr_parse_metadata(struct jfr_metadata *metadata, struct cursor record);
void jfr_metadata_free(struct jfr_metadata *metadata);

static inline uint32_t hash_number(uint64_t number)
{
    return hash_pair((uint32_t)(number >> 32), (uint32_t)number);
}

/* These return NULL if there is no such type. */
const struct jfr_type *jfr_type_with_id(const struct jfr_metadata *metadata, uint64_t id);
const struct jfr_type *jfr_type_named(const struct jfr_metadata *metadata, const char *name);

#endif
