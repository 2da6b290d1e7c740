#include "collapse/formats/pprof/wire.h"

enum { WIRE_TYPE_BITS = 3 };

static enum wire_result take_varint(struct span *rest, uint64_t *value)
{
    *value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        if (!rest->size)
            return WIRE_CUT;
        unsigned char byte = (unsigned char)rest->at[0];
        *rest = span_from(*rest, 1);
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return WIRE_TAKEN;
    }
    return WIRE_MALFORMED;
}

/* Every number in pprof is a varint, and repeated ones may be packed behind a length. */
static bool is_encoded_as(const ProtobufCFieldDescriptor *field, unsigned wire_type)
{
    bool is_number = field->type != PROTOBUF_C_TYPE_MESSAGE && field->type != PROTOBUF_C_TYPE_BYTES;
    if (wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        return !is_number || field->label == PROTOBUF_C_LABEL_REPEATED;
    return is_number && wire_type == PROTOBUF_C_WIRE_TYPE_VARINT;
}

static enum wire_result take_bytes(struct span *rest, uint64_t size, struct span *bytes)
{
    if (size > rest->size)
        return WIRE_CUT;
    *bytes = span_head(*rest, (size_t)size);
    *rest = span_from(*rest, bytes->size);
    return WIRE_TAKEN;
}

static enum wire_result take_content(struct span *rest, unsigned wire_type, struct span *content)
{
    if (wire_type == PROTOBUF_C_WIRE_TYPE_32BIT)
        return take_bytes(rest, sizeof(uint32_t), content);
    if (wire_type == PROTOBUF_C_WIRE_TYPE_64BIT)
        return take_bytes(rest, sizeof(uint64_t), content);
    if (wire_type != PROTOBUF_C_WIRE_TYPE_VARINT &&
        wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        return WIRE_MALFORMED;
    const char *start = rest->at;
    uint64_t number = 0;
    enum wire_result result = take_varint(rest, &number);
    *content = span_between(start, rest->at);
    if (result != WIRE_TAKEN || wire_type == PROTOBUF_C_WIRE_TYPE_VARINT)
        return result;
    return take_bytes(rest, number, content);
}

enum wire_result wire_take(struct span *rest, const ProtobufCMessageDescriptor *type,
                           struct wire_field *field)
{
    const char *start = rest->at;
    uint64_t tag = 0;
    enum wire_result result = take_varint(rest, &tag);
    if (result != WIRE_TAKEN)
        return result;
    unsigned number = (unsigned)(tag >> WIRE_TYPE_BITS);
    unsigned wire_type = tag % (1U << WIRE_TYPE_BITS);
    if (!number || tag > UINT32_MAX)
        return WIRE_MALFORMED;
    field->known = protobuf_c_message_descriptor_get_field(type, number);
    if (field->known && !is_encoded_as(field->known, wire_type))
        return WIRE_MALFORMED;
    result = take_content(rest, wire_type, &field->content);
    field->whole = span_between(start, rest->at);
    return result;
}
