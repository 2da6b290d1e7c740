/* The lines of a gdb backtrace. Their `text` is always trimmed. */
#ifndef COLLAPSE_FORMATS_GDB_SYNTAX_H
#define COLLAPSE_FORMATS_GDB_SYNTAX_H

#include "collapse/common/dump.h"

/* "#NUMBER [0xADDRESS in] function (arguments) [at FILE:LINE | from LIBRARY]" */
struct gdb_frame {
    struct frame_facts facts;
    bool has_address;
    bool has_arguments; /* In gdb's own form, which little other text has. */
    bool is_whole;      /* It ends as a frame can. */
};

/* The line without the colours that gdb gives it on a terminal. It may be lent from `scratch`. */
struct span gdb_without_colours(struct span line, struct buffer *scratch);

/* Without the prompts that gdb leaves at the start of a line. */
struct span gdb_without_prompts(struct span text);

/* "Thread 2 (Thread 0x7f3a (LWP 71)):" */
bool gdb_is_thread_header(struct span text);

/* The thread of such a header. Its id is the system's where gdb shows that, and else gdb's own. */
struct thread_facts gdb_parse_thread(struct span text);

/* Takes "#NUMBER" from the start. */
bool gdb_take_frame_number(struct span *text, uint64_t *number);

/* Parses what follows the number. False if it has no whole name. */
bool gdb_parse_frame(struct span text, struct gdb_frame *frame);

#endif
