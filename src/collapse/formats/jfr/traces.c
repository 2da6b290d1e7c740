#include "collapse/formats/jfr/traces.h"

static uint64_t raw_value(const struct jfr_struct *frame, enum jfr_role role)
{
    return jfr_field_of(frame, role) ? frame->values[role] : 0;
}

/* Frames repeat so often that they are matched by their keys, before those are looked up. */
static bool add_frame(struct jfr_traces *traces, const struct jfr_chunk *chunk,
                      const struct jfr_struct *frame)
{
    int32_t stated_line = traces->keeps_lines ? (int32_t)jfr_integer(frame, ROLE_LINE) : 0;
    uint32_t line = (uint32_t)MAX(stated_line, 0);
    const uint64_t key[] = {raw_value(frame, ROLE_METHOD),
                            raw_value(frame, ROLE_TYPE) << 32 | line};
    uint32_t id = intern_add(&traces->frame_keys, BYTES_OF(key));
    if (id > traces->frames.count &&
        !vec_push(&traces->frames,
                  (struct jfr_frame){jfr_reference(chunk, frame, ROLE_METHOD),
                                     jfr_reference(chunk, frame, ROLE_TYPE), line}))
        return false;
    return id && vec_push(&traces->frame_lists, id - 1);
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
        struct jfr_struct frame;
        if (field->encoding == ENCODING_KEY)
            jfr_load_constant(chunk, jfr_find_constant(chunk, field->type, jfr_varint(&cursor)),
                              &frame);
        else
            jfr_take_struct(chunk, &cursor, field->type, &frame);
        if (!add_frame(traces, chunk, &frame))
            return false;
    }
    return true;
}

void jfr_add_trace(struct jfr_traces *traces, const struct jfr_chunk *chunk, constant_id id)
{
    traces->failed |= !vec_extend(&traces->trace_of_constant, chunk->constants.count + 1);
    if (traces->failed || traces->trace_of_constant.at[id])
        return;
    struct jfr_struct fields;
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
    vec_free(&traces->frames);
    intern_free(&traces->frame_keys);
    vec_free(&traces->frame_lists);
    vec_free(&traces->traces);
    vec_free(&traces->trace_of_constant);
}
