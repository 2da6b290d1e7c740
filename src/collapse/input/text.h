/* An input as blocks of whole records, in which every line ends in "\n" whatever it ended in. */
#ifndef COLLAPSE_INPUT_TEXT_H
#define COLLAPSE_INPUT_TEXT_H

#include "collapse/input/input.h"

/* Zeroed but for `input`, it is at the start. */
struct text {
    struct input *input;
    struct buffer rest; /* The unfinished record after the last block. */
    bool is_after_cr;
    bool lacks_last_line_end; /* The input has ended within a line, and a "\n" was added. */
};

/* How many leading bytes of some whole lines are whole records. */
typedef size_t whole_records_fn(struct span lines);

/* Replaces the content of `block`, which is left empty at the end of the input. Without
 * `whole_records`, each line is a record. */
rk_status text_next_block(struct text *text, whole_records_fn *whole_records, struct buffer *block,
                          rk_error *error);

void text_free(struct text *text);

/* Turns CRLF and CR into LF from offset `start` on. */
void unify_line_ends(struct buffer *buffer, size_t start, bool *is_after_cr);

/* All up to and including the last "\n". */
struct span whole_lines(struct span text);

#endif
