#include "collapse/formats/jfr/traces.h"

enum { RECENT_FRAMES = 4096 };

__extension__ typedef unsigned __int128 frame_bytes;

/* A frame that was decoded lately. Most frames are found here by their bytes, and not decoded. */
struct recent_frame {
    frame_bytes bytes;
    const struct jfr_type *type;
    uint32_t id;
};

static uint64_t raw_value(const struct jfr_struct *frame, enum jfr_role role)
{
    return jfr_field_of(frame, role) ? frame->values[role] : 0;
}

/* One more than the frame's place, or 0 when memory runs out. */
static uint32_t add_frame(struct jfr_traces *traces, const struct jfr_chunk *chunk,
                          const struct jfr_struct *fields)
{
    int32_t line = traces->keeps_lines ? (int32_t)jfr_integer(fields, ROLE_LINE) : 0;
    struct jfr_frame frame = {.method_key = raw_value(fields, ROLE_METHOD),
                              .kind_key = raw_value(fields, ROLE_TYPE),
                              .line = (uint32_t)MAX(line, 0)};
    uint32_t hash =
        hash_number(frame.method_key ^ frame.kind_key << 60 ^ (uint64_t)frame.line << 40);
    struct probe probe = index_probe(&traces->frames_by_key, hash);
    for (uint32_t id; (id = probe_next(&probe));) {
        const struct jfr_frame *known = &traces->frames.at[id - 1];
        if (known->method_key == frame.method_key && known->kind_key == frame.kind_key &&
            known->line == frame.line)
            return id;
    }
    frame.method = jfr_reference(chunk, fields, ROLE_METHOD);
    frame.kind = jfr_reference(chunk, fields, ROLE_TYPE);
    bool is_added = vec_push(&traces->frames, frame) &&
                    index_add(&traces->frames_by_key, hash, (uint32_t)traces->frames.count);
    return is_added ? (uint32_t)traces->frames.count : 0;
}

/* The size of a struct of varints at the start of `rest`, and its bytes. 0 if it is too long. */
static size_t peek_varints(struct span rest, const struct jfr_type *type, frame_bytes *bytes)
{
    if (!type->is_all_varints || rest.size < sizeof *bytes)
        return 0;
    memcpy(bytes, rest.at, sizeof *bytes);
    frame_bytes ends = ~*bytes & ((frame_bytes)JFR_TOP_BITS << 64 | JFR_TOP_BITS);
    for (size_t i = 1; i < type->field_count && ends; i++)
        ends &= ends - 1;
    if (!ends)
        return 0;
    *bytes &= ends ^ (ends - 1);
    int bit = (uint64_t)ends ? __builtin_ctzll((uint64_t)ends)
                             : 64 + __builtin_ctzll((uint64_t)(ends >> 64));
    return (size_t)bit / 8 + 1;
}

static uint32_t take_frame(struct jfr_traces *traces, const struct jfr_chunk *chunk,
                           struct cursor *cursor, const struct jfr_type *type)
{
    frame_bytes bytes = 0;
    size_t size = peek_varints(cursor->rest, type, &bytes);
    struct recent_frame *recent =
        &traces->recent[hash_number((uint64_t)bytes ^ (uint64_t)(bytes >> 61)) % RECENT_FRAMES];
    if (size && recent->bytes == bytes && recent->type == type) {
        cursor_bytes(cursor, size);
        return recent->id;
    }
    struct jfr_struct fields = {0};
    size_t size_before = cursor->rest.size;
    jfr_take_struct(chunk, cursor, type, &fields);
    uint32_t id = add_frame(traces, chunk, &fields);
    /* The sizes differ if a varint has a ninth byte, whose top bit is part of the number. */
    if (size_before - cursor->rest.size == size)
        *recent = (struct recent_frame){bytes, type, id};
    return id;
}

static uint32_t take_frame_key(struct jfr_traces *traces, const struct jfr_chunk *chunk,
                               struct cursor *cursor, const struct jfr_type *type)
{
    struct jfr_struct fields = {0};
    jfr_load_constant(chunk, jfr_find_constant(chunk, type, jfr_varint(cursor)), &fields);
    return add_frame(traces, chunk, &fields);
}

static bool add_frames(struct jfr_traces *traces, const struct jfr_chunk *chunk,
                       const struct jfr_struct *trace)
{
    const struct jfr_field *field = jfr_field_of(trace, ROLE_FRAMES);
    if (!field || !field->is_array ||
        (field->encoding != ENCODING_STRUCT && field->encoding != ENCODING_KEY))
        return true;
    struct cursor cursor = cursor_over(span_from(chunk->bytes, (size_t)trace->values[ROLE_FRAMES]));
    for (size_t left = jfr_count(&cursor); left; left--) {
        uint32_t id = field->encoding == ENCODING_KEY
                          ? take_frame_key(traces, chunk, &cursor, field->type)
                          : take_frame(traces, chunk, &cursor, field->type);
        if (!id || !vec_push(&traces->frame_lists, id - 1))
            return false;
    }
    return true;
}

void jfr_add_trace(struct jfr_traces *traces, const struct jfr_chunk *chunk, constant_id id)
{
    if (!traces->recent)
        traces->recent = array_new(RECENT_FRAMES, sizeof *traces->recent);
    traces->failed |=
        !traces->recent || !vec_extend(&traces->trace_of_constant, chunk->constants.count + 1);
    if (traces->failed || traces->trace_of_constant.at[id])
        return;
    struct jfr_struct fields = {0};
    jfr_load_constant(chunk, id, &fields);
    struct jfr_trace trace = {.first = traces->frame_lists.count,
                              .is_truncated = jfr_integer(&fields, ROLE_TRUNCATED)};
    traces->failed = !add_frames(traces, chunk, &fields);
    trace.depth = traces->frame_lists.count - trace.first;
    traces->failed |= !vec_push(&traces->traces, trace);
    traces->trace_of_constant.at[id] = (uint32_t)traces->traces.count;
}

void jfr_traces_free(struct jfr_traces *traces)
{
    free(traces->recent);
    vec_free(&traces->frames);
    index_free(&traces->frames_by_key);
    vec_free(&traces->frame_lists);
    vec_free(&traces->traces);
    vec_free(&traces->trace_of_constant);
    *traces = (struct jfr_traces){0};
}
