/* Splitting a protobuf message into its fields, without decoding them. */
#ifndef COLLAPSE_FORMATS_PPROF_WIRE_H
#define COLLAPSE_FORMATS_PPROF_WIRE_H

#include "util/span.h"

#include <protobuf-c/protobuf-c.h>

struct wire_field {
    const ProtobufCFieldDescriptor *known; /* NULL if the message's type has no such field. */
    struct span whole;
    struct span content; /* Without the tag and the length. */
};

enum wire_result {
    WIRE_TAKEN,
    WIRE_CUT,      /* The bytes end before the field does. */
    WIRE_MALFORMED /* It is no field, or is not encoded as the message's type says. */
};

/* Takes the first field from `rest`, which holds a message of this type. */
enum wire_result wire_take(struct span *rest, const ProtobufCMessageDescriptor *type,
                           struct wire_field *field);

#endif
