#include "collapse/input/text.h"

#include "util/limits.h"
#include "util/vec.h"

/* Small enough to stay in a core's cache from being read to being parsed. */
enum { BLOCK_SIZE = 256 * 1024 };

void unify_line_ends(struct buffer *buffer, size_t start, bool *is_after_cr)
{
    if (start == buffer->size ||
        (!*is_after_cr && !memchr(buffer->at + start, '\r', buffer->size - start)))
        return;
    size_t kept = start;
    for (size_t i = start; i < buffer->size; i++) {
        char c = buffer->at[i];
        if (c != '\n' || !*is_after_cr)
            buffer->at[kept++] = (char)(c == '\r' ? '\n' : c);
        *is_after_cr = c == '\r';
    }
    buffer->size = kept;
}

struct span whole_lines(struct span text)
{
    while (text.size && text.at[text.size - 1] != '\n')
        text.size--;
    return text;
}

static rk_status read_more(struct text *text, struct buffer *block, bool *has_ended,
                           rk_error *error)
{
    /* Doubling keeps the search for the end of a long record linear. */
    size_t wanted = MAX(BLOCK_SIZE, block->size);
    size_t stored = 0;
    if (block->failed || !buffer_reserve(block, wanted))
        return fail_memory(error);
    TRY(input_read(text->input, block->at + block->size, wanted, &stored, error));
    block->size += stored;
    unify_line_ends(block, block->size - stored, &text->is_after_cr);
    *has_ended = stored < wanted;
    return RK_OK;
}

rk_status text_next_block(struct text *text, whole_records_fn *whole_records, struct buffer *block,
                          rk_error *error)
{
    buffer_clear(block);
    buffer_add(block, buffer_span(&text->rest));
    buffer_clear(&text->rest);
    while (block->size < MIB(LIMIT_LINE_MIB)) {
        bool has_ended = false;
        TRY(read_more(text, block, &has_ended, error));
        if (has_ended) {
            if (block->size && block->at[block->size - 1] != '\n') {
                buffer_add_char(block, '\n');
                text->lacks_last_line_end = true;
            }
            return block->failed ? fail_memory(error) : RK_OK;
        }
        struct span lines = whole_lines(buffer_span(block));
        size_t size = whole_records ? whole_records(lines) : lines.size;
        if (size) {
            buffer_add(&text->rest, span_from(buffer_span(block), size));
            block->size = size;
            return text->rest.failed ? fail_memory(error) : RK_OK;
        }
    }
    return fail_with(error, RK_ERROR_LIMIT, "a line or record is longer than the limit of %d MiB",
                     LIMIT_LINE_MIB);
}

void text_free(struct text *text)
{
    buffer_free(&text->rest);
}
