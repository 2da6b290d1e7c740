#include "collapse/formats/folded/frames.h"

#include "util/byte_mask.h"

enum {
    SEGMENT_SIZE = 192,     /* At least, since it ends with a name. */
    TAIL_SIZE = 400,        /* The end of a stack is seldom seen again. */
    MOST_REMEMBERED = 30000 /* So many segments take about 2 MB. */
};

void segments_free(struct segments *segments)
{
    digests_free(&segments->ids);
    vec_free(&segments->frames);
    vec_free(&segments->ends);
}

static void push_names(struct parsed *parsed, struct span text)
{
    const char *start = text.at;
    for (struct span rest = text; rest.size; rest = span_from(rest, MASK_BYTES)) {
        for (uint64_t ends = byte_mask(rest, ';'); ends; ends &= ends - 1) {
            const char *end = rest.at + __builtin_ctzll(ends);
            parsed_push_name(parsed, span_between(start, end));
            start = end + 1;
        }
    }
    parsed_push_name(parsed, span_between(start, text.at + text.size));
}

static bool append_ids(id_vec *to, const id_vec *from, size_t start, size_t end)
{
    if (!vec_reserve(to, to->count + end - start))
        return false;
    for (size_t i = start; i < end; i++)
        to->at[to->count + i - start] = from->at[i];
    to->count += end - start;
    return true;
}

/* No names may be waiting. Returns false when memory runs out. */
static bool push_segment(struct parsed *parsed, struct segments *segments,
                         struct hashed_text segment)
{
    id_vec *ends = &segments->ends;
    uint32_t id = digests_find(&segments->ids, segment.digest);
    if (id)
        return append_ids(&parsed->frames, &segments->frames, ends->at[id - 1], ends->at[id]);
    size_t start = parsed->frames.count;
    push_names(parsed, segment.text);
    parsed_flush_names(parsed);
    return vec_extend(ends, 1) &&
           append_ids(&segments->frames, &parsed->frames, start, parsed->frames.count) &&
           vec_push(ends, (uint32_t)segments->frames.count) &&
           digests_add(&segments->ids, segment.digest, (uint32_t)ends->count - 1);
}

/* Takes a group of segments from the start of the stack. Their waits for memory overlap. */
static void push_segments(struct parsed *parsed, struct segments *segments, struct span *stack)
{
    struct hashed_text group[LOOKUP_GROUP];
    size_t count = 0;
    for (; count < LOOKUP_GROUP && stack->size > TAIL_SIZE; count++) {
        struct span rest = span_from(*stack, SEGMENT_SIZE);
        struct span text = span_head(*stack, SEGMENT_SIZE + span_take(&rest, ';').size);
        group[count] = (struct hashed_text){text, digests_prepare(&segments->ids, text)};
        *stack = rest;
    }
    parsed_flush_names(parsed);
    for (size_t i = 0; i < count && !parsed->failed; i++)
        parsed->failed |= !push_segment(parsed, segments, group[i]);
}

void push_folded_frames(struct parsed *parsed, struct segments *segments, struct span stack)
{
    while (stack.size > TAIL_SIZE && !parsed->failed) {
        if (segments->ids.count > MOST_REMEMBERED)
            segments_free(segments);
        push_segments(parsed, segments, &stack);
    }
    push_names(parsed, stack);
}
