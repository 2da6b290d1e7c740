#include "collapse/formats/jfr/constants.h"

#include "collapse/formats/jfr/chunk.h"

enum { METADATA_RECORD, CHECKPOINT_RECORD };

/* Real types nest three deep, and a class is three references from the text of its name. A damaged
 * type can hold itself, and a damaged constant can refer to itself. */
enum { DEEPEST_NESTING = 16, LONGEST_REFERENCE_CHAIN = 4 };

/* Takes anything but a struct. A string yields 0. */
static inline uint64_t take_scalar(struct cursor *cursor, enum jfr_encoding encoding)
{
    uint64_t key = 0;
    switch (encoding) {
    case ENCODING_BYTE:
        return cursor_byte(cursor);
    case ENCODING_FLOAT:
        return cursor_big_endian(cursor, sizeof(float));
    case ENCODING_DOUBLE:
        return cursor_big_endian(cursor, sizeof(double));
    case ENCODING_STRING:
        jfr_string(cursor, NULL, &key);
        return 0;
    default:
        return jfr_varint(cursor);
    }
}

/* A struct, or an array of them, that is being skipped. */
struct open_struct {
    const struct jfr_type *type;
    size_t next_field;
    uint64_t fields_left;
};

static void skip_field(struct cursor *cursor, const struct jfr_field *field)
{
    struct open_struct open[DEEPEST_NESTING];
    size_t depth = 0;
    while (!cursor->fault) {
        uint64_t count = field->is_array ? jfr_count(cursor) : 1;
        if (field->encoding != ENCODING_STRUCT) {
            for (; count; count--)
                take_scalar(cursor, field->encoding);
        } else if (field->type->is_all_varints) {
            jfr_skip_varints(cursor, count * field->type->field_count);
        } else if (depth < DEEPEST_NESTING) {
            open[depth++] = (struct open_struct){field->type, 0, count * field->type->field_count};
        } else {
            cursor_fail(cursor, CURSOR_MALFORMED);
        }
        while (depth && !open[depth - 1].fields_left)
            depth--;
        if (!depth)
            return;
        struct open_struct *innermost = &open[depth - 1];
        if (innermost->next_field == innermost->type->field_count)
            innermost->next_field = 0;
        field = &innermost->type->fields[innermost->next_field++];
        innermost->fields_left--;
    }
}

/* Unless `needs_end`, the cursor is left at the start of a last field that is a string or an array.
 */
static void take_fields(const struct jfr_chunk *chunk, struct cursor *cursor,
                        const struct jfr_type *type, struct jfr_struct *result, bool needs_end)
{
    result->type = type;
    for (size_t i = 0; i < type->field_count; i++) {
        const struct jfr_field *field = &type->fields[i];
        if (field->is_array || field->encoding == ENCODING_STRING ||
            field->encoding == ENCODING_STRUCT) {
            result->values[field->role] = (uint64_t)(cursor->rest.at - chunk->bytes.at);
            if (needs_end || i + 1 < type->field_count)
                skip_field(cursor, field);
        } else {
            result->values[field->role] = take_scalar(cursor, field->encoding);
        }
    }
}

void jfr_take_mixed_struct(const struct jfr_chunk *chunk, struct cursor *cursor,
                           const struct jfr_type *type, struct jfr_struct *result)
{
    take_fields(chunk, cursor, type, result, true);
}

static uint32_t hash_key(const struct jfr_type *type, uint64_t key)
{
    return hash_number(key ^ type->id << 48);
}

constant_id jfr_find_constant(const struct jfr_chunk *chunk, const struct jfr_type *type,
                              uint64_t key)
{
    struct probe probe = index_probe(&chunk->constants_by_key, hash_key(type, key));
    for (constant_id id; (id = probe_next(&probe));)
        if (chunk->constants.at[id - 1].key == key && chunk->constants.at[id - 1].type == type)
            return id;
    return 0;
}

/* A key can be defined again within a chunk. As in the JDK's parser, the first definition holds. */
static void load_pool(struct jfr_chunk *chunk, struct cursor *cursor, const struct jfr_type *type)
{
    const struct jfr_field entry = {.type = type, .encoding = type->encoding};
    for (size_t left = jfr_count(cursor); left && !cursor->fault && !chunk->failed; left--) {
        struct jfr_constant constant = {.type = type, .key = jfr_varint(cursor)};
        constant.offset = (uint32_t)(cursor->rest.at - chunk->bytes.at);
        skip_field(cursor, &entry);
        if (!jfr_find_constant(chunk, type, constant.key))
            chunk->failed = !vec_push(&chunk->constants, constant) ||
                            !index_add(&chunk->constants_by_key, hash_key(type, constant.key),
                                       (constant_id)chunk->constants.count);
    }
}

static bool load_checkpoint(struct jfr_chunk *chunk, struct cursor record)
{
    enum { TIME_DURATION_AND_LINK = 3 };
    jfr_skip_varints(&record, TIME_DURATION_AND_LINK);
    cursor_byte(&record);
    for (size_t left = jfr_count(&record); left && !record.fault && !chunk->failed; left--) {
        const struct jfr_type *type = jfr_type_with_id(&chunk->metadata, jfr_varint(&record));
        if (!type)
            return false;
        load_pool(chunk, &record, type);
    }
    return !record.fault;
}

static void note_event(struct jfr_metadata *metadata, uint64_t type_id)
{
    const struct jfr_type *type = jfr_type_with_id(metadata, type_id);
    if (type)
        metadata->types.at[type - metadata->types.at].has_events = true;
}

/* The next chunk is likely to have as many, so the index keeps its size unless it was mostly empty.
 */
static void forget_constants(struct jfr_chunk *chunk)
{
    struct index *index = &chunk->constants_by_key;
    if (index->count > index->mask / 16)
        memset(index->slots, 0, (index->mask + 1) * sizeof *index->slots);
    else
        index_free(index);
    index->count = chunk->constants.count = 0;
}

const char *jfr_chunk_load(struct jfr_chunk *chunk, struct span bytes, size_t metadata_offset)
{
    uint64_t type_id = 0;
    struct cursor records = cursor_over(span_from(bytes, metadata_offset));
    struct cursor record = jfr_next_record(&records, &type_id);
    chunk->bytes = bytes;
    forget_constants(chunk);
    if (type_id != METADATA_RECORD || !jfr_parse_metadata(&chunk->metadata, record)) {
        chunk->failed = chunk->metadata.failed;
        return "its metadata is damaged";
    }
    chunk->string_type = jfr_type_named(&chunk->metadata, "java.lang.String");

    records = cursor_over(span_from(bytes, JFR_HEADER_SIZE));
    for (size_t i = 0; i < chunk->metadata.types.count; i++)
        chunk->metadata.types.at[i].has_events = false;
    while (records.rest.size && !chunk->failed) {
        uint64_t last_type_id = type_id;
        record = jfr_next_record(&records, &type_id);
        if (type_id > CHECKPOINT_RECORD && type_id != last_type_id)
            note_event(&chunk->metadata, type_id);
        if (!records.fault && type_id == CHECKPOINT_RECORD && !load_checkpoint(chunk, record))
            return "its constants are damaged";
    }
    return records.fault ? "a record's size is wrong" : NULL;
}

void jfr_chunk_free(struct jfr_chunk *chunk)
{
    jfr_metadata_free(&chunk->metadata);
    vec_free(&chunk->constants);
    index_free(&chunk->constants_by_key);
}

void jfr_load_constant(const struct jfr_chunk *chunk, constant_id id, struct jfr_struct *result)
{
    result->type = NULL;
    if (!id)
        return;
    const struct jfr_constant *constant = &chunk->constants.at[id - 1];
    struct cursor cursor = cursor_over(span_from(chunk->bytes, constant->offset));
    take_fields(chunk, &cursor, constant->type, result, false);
}

double jfr_real(const struct jfr_struct *of, enum jfr_role role)
{
    const struct jfr_field *field = jfr_field_of(of, role);
    if (!field || field->is_array || field->encoding != ENCODING_FLOAT)
        return (double)jfr_integer(of, role);
    uint32_t bits = (uint32_t)of->values[role];
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Each of these two adds the text, or else returns the constant that has it. */
static constant_id add_string_at(const struct jfr_chunk *chunk, size_t offset, struct buffer *text)
{
    struct cursor cursor = cursor_over(span_from(chunk->bytes, offset));
    uint64_t key = 0;
    bool is_key = jfr_string(&cursor, text, &key);
    return is_key && chunk->string_type ? jfr_find_constant(chunk, chunk->string_type, key) : 0;
}

static constant_id add_field_text(const struct jfr_chunk *chunk, const struct jfr_struct *of,
                                  enum jfr_role role, struct buffer *text)
{
    const struct jfr_field *field = jfr_field_of(of, role);
    if (field && !field->is_array && field->encoding == ENCODING_STRING)
        return add_string_at(chunk, (size_t)of->values[role], text);
    return jfr_reference(chunk, of, role);
}

void jfr_add_name(const struct jfr_chunk *chunk, constant_id id, struct buffer *text)
{
    for (int i = 0; id && i < LONGEST_REFERENCE_CHAIN; i++) {
        const struct jfr_constant *constant = &chunk->constants.at[id - 1];
        struct jfr_struct named = {0};
        jfr_load_constant(chunk, id, &named);
        id = constant->type->encoding == ENCODING_STRING
                 ? add_string_at(chunk, constant->offset, text)
                 : add_field_text(chunk, &named, ROLE_NAME, text);
    }
}

void jfr_add_text(const struct jfr_chunk *chunk, const struct jfr_struct *of, enum jfr_role role,
                  struct buffer *text)
{
    jfr_add_name(chunk, add_field_text(chunk, of, role, text), text);
}
