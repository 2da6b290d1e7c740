#include "collapse/formats/folded/frames.h"

#include "util/byte_mask.h"

enum {
    STRETCH_SIZE = 192,           /* At least, since it ends with a name. */
    TAIL_SIZE = 400,              /* The end of a stack is seldom seen again. */
    MOST_REMEMBERED = 1024 * 1024 /* Beyond a core's cache, a look-up would save nothing. */
};

void stretches_free(struct stretches *stretches)
{
    intern_free(&stretches->texts);
    vec_free(&stretches->frames);
    vec_free(&stretches->ends);
    stretches->size = 0;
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
static bool push_stretch(struct parsed *parsed, struct stretches *stretches, struct span text)
{
    id_vec *ends = &stretches->ends;
    uint32_t id = intern_add(&stretches->texts, text);
    if (!id || !vec_extend(ends, 1))
        return false;
    if (id < ends->count)
        return append_ids(&parsed->frames, &stretches->frames, ends->at[id - 1], ends->at[id]);
    size_t start = parsed->frames.count;
    push_names(parsed, text);
    parsed_flush_names(parsed);
    stretches->size += text.size;
    return append_ids(&stretches->frames, &parsed->frames, start, parsed->frames.count) &&
           vec_push(ends, (uint32_t)stretches->frames.count);
}

void push_folded_frames(struct parsed *parsed, struct stretches *stretches, struct span stack)
{
    if (stack.size > TAIL_SIZE)
        parsed_flush_names(parsed);
    while (stack.size > TAIL_SIZE && !parsed->failed) {
        if (stretches->size > MOST_REMEMBERED)
            stretches_free(stretches);
        struct span rest = span_from(stack, STRETCH_SIZE);
        size_t size = STRETCH_SIZE + span_take(&rest, ';').size;
        parsed->failed |= !push_stretch(parsed, stretches, span_head(stack, size));
        stack = rest;
    }
    push_names(parsed, stack);
}
