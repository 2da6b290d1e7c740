#include "collapse/formats/folded/frames.h"

#include "util/byte_mask.h"

enum {
    SEGMENT_SIZE = 192,           /* At least, since it ends with a name. */
    TAIL_SIZE = 400,              /* The end of a stack is seldom seen again. */
    MOST_REMEMBERED = 1024 * 1024 /* Beyond a core's cache, a look-up would save nothing. */
};

void segments_free(struct segments *segments)
{
    intern_free(&segments->texts);
    vec_free(&segments->frames);
    vec_free(&segments->ends);
    segments->size = 0;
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
static bool push_segment(struct parsed *parsed, struct segments *segments, struct span text)
{
    id_vec *ends = &segments->ends;
    uint32_t id = intern_add(&segments->texts, text);
    if (!id || !vec_extend(ends, 1))
        return false;
    if (id < ends->count)
        return append_ids(&parsed->frames, &segments->frames, ends->at[id - 1], ends->at[id]);
    size_t start = parsed->frames.count;
    push_names(parsed, text);
    parsed_flush_names(parsed);
    segments->size += text.size;
    return append_ids(&segments->frames, &parsed->frames, start, parsed->frames.count) &&
           vec_push(ends, (uint32_t)segments->frames.count);
}

void push_folded_frames(struct parsed *parsed, struct segments *segments, struct span stack)
{
    if (stack.size > TAIL_SIZE)
        parsed_flush_names(parsed);
    while (stack.size > TAIL_SIZE && !parsed->failed) {
        if (segments->size > MOST_REMEMBERED)
            segments_free(segments);
        struct span rest = span_from(stack, SEGMENT_SIZE);
        size_t size = SEGMENT_SIZE + span_take(&rest, ';').size;
        parsed->failed |= !push_segment(parsed, segments, span_head(stack, size));
        stack = rest;
    }
    push_names(parsed, stack);
}
