#include "collapse/formats/jfr/metadata.h"

static const struct {
    const char *name;
    enum jfr_role role;
} ROLES[] = {
    {"startTime", ROLE_START},
    {"duration", ROLE_DURATION},
    {"timeSpan", ROLE_TIME_SPAN},
    {"eventThread", ROLE_THREAD},
    {"sampledThread", ROLE_THREAD},
    {"thread", ROLE_STARTED_THREAD},
    {"stackTrace", ROLE_STACK},
    {"state", ROLE_STATE},
    {"objectClass", ROLE_CLASS},
    {"monitorClass", ROLE_CLASS},
    {"parkedClass", ROLE_CLASS},
    {"samples", ROLE_SAMPLES},
    {"samplesCount", ROLE_SAMPLES},
    {"lostSamples", ROLE_SAMPLES},
    {"weight", ROLE_WEIGHT},
    {"allocationSize", ROLE_SIZE},
    {"size", ROLE_SIZE},
    {"amount", ROLE_SIZE},
    {"tlabSize", ROLE_TLAB_SIZE},
    {"truncated", ROLE_TRUNCATED},
    {"frames", ROLE_FRAMES},
    {"method", ROLE_METHOD},
    {"lineNumber", ROLE_LINE},
    {"type", ROLE_TYPE},
    {"name", ROLE_NAME},
    {"string", ROLE_NAME},
    {"description", ROLE_NAME},
    {"value", ROLE_VALUE},
    {"id", ROLE_ID},
    {"osName", ROLE_OS_NAME},
    {"osThreadId", ROLE_OS_ID},
    {"javaName", ROLE_JAVA_NAME},
    {"javaThreadId", ROLE_JAVA_ID},
};

/* The attributes of an element of the metadata's tree that matter here. */
struct element {
    struct span tag;
    struct span name;
    uint64_t id;
    uint64_t class_id;
    bool is_key;
    bool is_array;
};

struct parser {
    struct jfr_metadata *metadata;
    struct cursor cursor;
    id_vec string_ids; /* For each place in the record's table of strings. */
};

static void take_strings(struct parser *parser)
{
    struct buffer text = {0};
    for (size_t left = jfr_count(&parser->cursor); left && !parser->cursor.fault; left--) {
        uint64_t key = 0;
        buffer_clear(&text);
        jfr_string(&parser->cursor, &text, &key);
        uint32_t id = intern_add(&parser->metadata->strings, buffer_span(&text));
        parser->metadata->failed |= !vec_push(&parser->string_ids, id);
    }
    parser->metadata->failed |= text.failed || parser->metadata->strings.failed;
    buffer_free(&text);
}

static struct span take_string(struct parser *parser)
{
    uint64_t place = jfr_varint(&parser->cursor);
    if (place < parser->string_ids.count)
        return intern_key(&parser->metadata->strings, parser->string_ids.at[place]);
    cursor_fail(&parser->cursor, CURSOR_MALFORMED);
    return SPAN("");
}

static struct element take_element(struct parser *parser)
{
    struct element element = {.tag = take_string(parser), .name = SPAN("")};
    for (size_t left = jfr_count(&parser->cursor); left; left--) {
        struct span key = take_string(parser);
        struct span value = take_string(parser);
        if (span_is(key, "name"))
            element.name = value;
        else if (span_is(key, "id"))
            span_to_unsigned(value, &element.id);
        else if (span_is(key, "class"))
            span_to_unsigned(value, &element.class_id);
        else if (span_is(key, "constantPool"))
            element.is_key = span_is(value, "true");
        else if (span_is(key, "dimension"))
            element.is_array = !span_is(value, "0");
    }
    return element;
}

static enum jfr_encoding encoding_of(struct span type_name)
{
    if (span_is(type_name, "boolean") || span_is(type_name, "byte"))
        return ENCODING_BYTE;
    if (span_is(type_name, "float"))
        return ENCODING_FLOAT;
    if (span_is(type_name, "double"))
        return ENCODING_DOUBLE;
    return span_is(type_name, "java.lang.String") ? ENCODING_STRING : ENCODING_VARINT;
}

static bool add_type(struct jfr_metadata *metadata, const struct element *element)
{
    struct jfr_type type = {.id = element->id, .name = element->name};
    span_strip_prefix(&type.name, "com.oracle."); /* JDK 9 and 10 write this. */
    type.encoding = encoding_of(type.name);
    bool is_new = !jfr_type_with_id(metadata, type.id);
    return vec_push(&metadata->types, type) &&
           (!is_new || index_add(&metadata->types_by_id, hash_number(type.id),
                                 (uint32_t)metadata->types.count));
}

static bool add_field(struct jfr_metadata *metadata, const struct element *element)
{
    struct jfr_field field = {.type_id = element->class_id,
                              .encoding = element->is_key ? ENCODING_KEY : ENCODING_VARINT,
                              .is_array = element->is_array};
    for (size_t i = 0; i < COUNT_OF(ROLES) && !field.role; i++)
        if (ROLES[i].name[0] == element->name.at[0] && span_is(element->name, ROLES[i].name))
            field.role = ROLES[i].role;
    if (!vec_push(&metadata->fields, field))
        return false;
    vec_last(&metadata->types).field_count++;
    vec_last(&metadata->types).encoding = ENCODING_STRUCT;
    return true;
}

/* Elements come in preorder and classes do not nest, so a field belongs to the last class. */
static void take_tree(struct parser *parser)
{
    struct jfr_metadata *metadata = parser->metadata;
    for (uint64_t left = 1; left && !parser->cursor.fault && !metadata->failed; left--) {
        struct element element = take_element(parser);
        left += jfr_count(&parser->cursor);
        if (span_is(element.tag, "class"))
            metadata->failed = !add_type(metadata, &element);
        else if (span_is(element.tag, "field") && metadata->types.count)
            metadata->failed = !add_field(metadata, &element);
    }
}

static bool link_fields(struct jfr_metadata *metadata, struct jfr_type *type, size_t first)
{
    type->fields = type->field_count ? &metadata->fields.at[first] : NULL;
    type->is_all_varints = type->field_count > 0;
    for (size_t i = 0; i < type->field_count; i++) {
        struct jfr_field *field = &metadata->fields.at[first + i];
        field->type = jfr_type_with_id(metadata, field->type_id);
        if (!field->type)
            return false;
        if (field->encoding != ENCODING_KEY)
            field->encoding = field->type->encoding;
        if (type->by_role[field->role])
            field->role = ROLE_NONE;
        type->by_role[field->role] = field;
        type->is_all_varints &= !field->is_array && (field->encoding == ENCODING_VARINT ||
                                                     field->encoding == ENCODING_KEY);
    }
    return true;
}

bool jfr_parse_metadata(struct jfr_metadata *metadata, struct cursor record)
{
    enum { TIME_DURATION_AND_ID = 3 };
    jfr_skip_varints(&record, TIME_DURATION_AND_ID);
    /* One writer repeats the same 100 kB in every chunk. */
    if (metadata->source.size && span_equal(buffer_span(&metadata->source), record.rest))
        return true;
    jfr_metadata_free(metadata);
    struct parser parser = {.metadata = metadata, .cursor = record};
    take_strings(&parser);
    take_tree(&parser);
    vec_free(&parser.string_ids);

    bool is_sound = !parser.cursor.fault && !metadata->failed;
    size_t first_field = 0;
    for (size_t i = 0; i < metadata->types.count && is_sound; i++) {
        is_sound = link_fields(metadata, &metadata->types.at[i], first_field);
        first_field += metadata->types.at[i].field_count;
    }
    if (is_sound)
        buffer_add(&metadata->source, record.rest);
    metadata->failed |= metadata->source.failed;
    return is_sound && !metadata->failed;
}

void jfr_metadata_free(struct jfr_metadata *metadata)
{
    vec_free(&metadata->types);
    vec_free(&metadata->fields);
    index_free(&metadata->types_by_id);
    intern_free(&metadata->strings);
    buffer_free(&metadata->source);
    *metadata = (struct jfr_metadata){0};
}

const struct jfr_type *jfr_type_with_id(const struct jfr_metadata *metadata, uint64_t id)
{
    struct probe probe = index_probe(&metadata->types_by_id, hash_number(id));
    for (uint32_t found; (found = probe_next(&probe));)
        if (metadata->types.at[found - 1].id == id)
            return &metadata->types.at[found - 1];
    return NULL;
}

const struct jfr_type *jfr_type_named(const struct jfr_metadata *metadata, const char *name)
{
    for (size_t i = 0; i < metadata->types.count; i++)
        if (span_is(metadata->types.at[i].name, name))
            return &metadata->types.at[i];
    return NULL;
}
