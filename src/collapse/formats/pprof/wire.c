#include "collapse/formats/pprof/wire.h"

#include "util/cursor.h"

enum { WIRE_TYPE_BITS = 3 };

/* Every number in pprof is a varint, and repeated ones may be packed behind a length. */
static bool is_encoded_as(const ProtobufCFieldDescriptor *field, unsigned wire_type)
{
    bool is_number = field->type != PROTOBUF_C_TYPE_MESSAGE && field->type != PROTOBUF_C_TYPE_BYTES;
    if (wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        return !is_number || field->label == PROTOBUF_C_LABEL_REPEATED;
    return is_number && wire_type == PROTOBUF_C_WIRE_TYPE_VARINT;
}

static struct span take_content(struct cursor *cursor, unsigned wire_type)
{
    const char *start = cursor->rest.at;
    switch (wire_type) {
    case PROTOBUF_C_WIRE_TYPE_32BIT:
        return cursor_bytes(cursor, sizeof(uint32_t));
    case PROTOBUF_C_WIRE_TYPE_64BIT:
        return cursor_bytes(cursor, sizeof(uint64_t));
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
        return cursor_bytes(cursor, cursor_varint(cursor));
    case PROTOBUF_C_WIRE_TYPE_VARINT:
        cursor_varint(cursor);
        return span_between(start, cursor->rest.at);
    default:
        cursor_fail(cursor, CURSOR_MALFORMED);
        return SPAN("");
    }
}

enum wire_result wire_take(struct span *rest, const ProtobufCMessageDescriptor *type,
                           struct wire_field *field)
{
    struct cursor cursor = cursor_over(*rest);
    uint64_t tag = cursor_varint(&cursor);
    unsigned number = (unsigned)(tag >> WIRE_TYPE_BITS);
    unsigned wire_type = tag % (1U << WIRE_TYPE_BITS);
    field->known = protobuf_c_message_descriptor_get_field(type, number);
    if (!number || tag > UINT32_MAX || (field->known && !is_encoded_as(field->known, wire_type)))
        cursor_fail(&cursor, CURSOR_MALFORMED);
    field->content = take_content(&cursor, wire_type);
    field->whole = span_between(rest->at, cursor.rest.at);
    *rest = span_from(*rest, field->whole.size);
    if (cursor.fault)
        return cursor.fault == CURSOR_ENDED ? WIRE_CUT : WIRE_MALFORMED;
    return WIRE_TAKEN;
}
