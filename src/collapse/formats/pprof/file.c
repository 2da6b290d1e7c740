#include "collapse/formats/pprof/file.h"

#include "collapse/formats/pprof/wire.h"
#include "util/limits.h"

/* The header's fields may be anywhere in the file. */
#define NO_OFFSET SIZE_MAX

rk_status pprof_file_status(const struct pprof_file *file)
{
    TRY(file->status);
    return profile_check(file->reading->profile, file->reading->error);
}

void pprof_file_fail(struct pprof_file *file, rk_status status, const char *format, ...)
{
    if (pprof_file_status(file) != RK_OK)
        return;
    char cause[sizeof(rk_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    rk_error *error = file->reading->error;
    file->status = file->offset == NO_OFFSET
                       ? fail_with(error, status, "%s", cause)
                       : fail_with(error, status, "byte %zu: %s", file->offset, cause);
}

/* False at the end, and after a fault. */
static bool next_known_field(struct pprof_file *file, struct span *rest, struct wire_field *field)
{
    while (rest->size && pprof_file_status(file) == RK_OK) {
        file->offset = file->bytes.size - rest->size;
        enum wire_result result = wire_take(rest, &pprof__profile__descriptor, field);
        if (result == WIRE_CUT)
            pprof_file_fail(file, RK_ERROR_DATA, "the pprof data is cut short");
        else if (result == WIRE_MALFORMED)
            pprof_file_fail(file, RK_ERROR_DATA, "this is not a field of a pprof profile");
        else if (field->known)
            return true;
    }
    file->offset = NO_OFFSET;
    return false;
}

/* protobuf-c fails alike for bad data and for lack of memory. This tells them apart. */
static void *allocate(void *profile, size_t size)
{
    void *memory = malloc(size);
    profile_allocated(profile, memory);
    return memory;
}

static void release(void *profile, void *memory)
{
    (void)profile;
    free(memory);
}

static ProtobufCAllocator allocator_of(const struct pprof_file *file)
{
    return (ProtobufCAllocator){allocate, release, file->reading->profile};
}

/* Unpacking a field takes far more memory than its bytes, so fields are counted first. */
static bool has_few_fields(struct pprof_file *file, const ProtobufCMessageDescriptor *type,
                           struct span bytes)
{
    struct wire_field field = {0};
    bool is_large = bytes.size > LIMIT_FIELDS;
    for (size_t count = 0; is_large && wire_take(&bytes, type, &field) == WIRE_TAKEN; count++) {
        if (count == LIMIT_FIELDS) {
            pprof_file_fail(file, RK_ERROR_LIMIT,
                            "a %s record has more fields than the limit of %d", type->short_name,
                            LIMIT_FIELDS);
            return false;
        }
    }
    return true;
}

/* NULL after a fault. */
static void *unpack(struct pprof_file *file, const ProtobufCMessageDescriptor *type,
                    struct span bytes)
{
    if (bytes.size > MIB(LIMIT_LINE_MIB)) {
        pprof_file_fail(file, RK_ERROR_LIMIT, "a %s record is larger than the limit of %d MiB",
                        type->short_name, LIMIT_LINE_MIB);
        return NULL;
    }
    if (!has_few_fields(file, type, bytes))
        return NULL;
    ProtobufCAllocator allocator = allocator_of(file);
    void *record =
        protobuf_c_message_unpack(type, &allocator, bytes.size, (const uint8_t *)bytes.at);
    if (!record)
        pprof_file_fail(file, RK_ERROR_DATA, "a %s record is damaged", type->short_name);
    return record;
}

static void free_record(const struct pprof_file *file, void *record)
{
    ProtobufCAllocator allocator = allocator_of(file);
    protobuf_c_message_free_unpacked(record, &allocator);
}

static void add_string(struct pprof_file *file, struct span text)
{
    rk_profile *profile = file->reading->profile;
    if (!file->strings.count && text.size)
        pprof_file_fail(file, RK_ERROR_DATA, "the first string is '%.*s', but must be empty",
                        SPAN_QUOTE(text));
    string_id id = symbols_add_string(&profile->symbols, text);
    profile_allocated(profile, vec_push(&file->strings, id));
}

static bool holds_records(const ProtobufCFieldDescriptor *field)
{
    return field->type == PROTOBUF_C_TYPE_MESSAGE && field->label == PROTOBUF_C_LABEL_REPEATED;
}

rk_status pprof_file_open(struct pprof_file *file, struct reading *reading)
{
    *file = (struct pprof_file){.reading = reading};
    TRY(reading_take_all(reading, &file->bytes));
    struct buffer header = {0};
    struct wire_field field = {0};
    for (struct span rest = buffer_span(&file->bytes); next_known_field(file, &rest, &field);) {
        if (field.known->type == PROTOBUF_C_TYPE_BYTES)
            add_string(file, field.content);
        else if (!holds_records(field.known))
            buffer_add(&header, field.whole);
    }
    profile_allocated(reading->profile, !header.failed);
    file->header = unpack(file, &pprof__profile__descriptor, buffer_span(&header));
    buffer_free(&header);
    return pprof_file_status(file);
}

void pprof_file_close(struct pprof_file *file)
{
    free_record(file, file->header);
    vec_free(&file->strings);
    buffer_free(&file->bytes);
}

void pprof_file_each(struct pprof_file *file, const char *field_name,
                     void (*visit)(void *context, const void *record), void *context)
{
    const ProtobufCFieldDescriptor *wanted =
        protobuf_c_message_descriptor_get_field_by_name(&pprof__profile__descriptor, field_name);
    struct wire_field field = {0};
    for (struct span rest = buffer_span(&file->bytes); next_known_field(file, &rest, &field);) {
        if (field.known->id != wanted->id)
            continue;
        void *record = unpack(file, wanted->descriptor, field.content);
        if (record)
            visit(context, record);
        free_record(file, record);
    }
}

string_id pprof_file_string(struct pprof_file *file, int64_t position, const char *role)
{
    if ((uint64_t)position < file->strings.count)
        return file->strings.at[position];
    if (position)
        pprof_file_fail(
            file, RK_ERROR_DATA,
            "%s is string %jd, but the file has %zu strings; it is damaged or cut short", role,
            (intmax_t)position, file->strings.count);
    return 0;
}
