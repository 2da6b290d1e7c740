/* Writing a long file in pieces, and what the two HTML pages share. */
#ifndef BATCH_PAGES_PAGE_H
#define BATCH_PAGES_PAGE_H

#include "util/error.h"

/* Writes out a buffer, and empties it. Failures stay with the buffer and with the file, for
 * write_and_free() to report at the end. */
void flush_text(struct buffer *text, FILE *out);

/* Adds a user's text, so that it stays text in an element or a quoted attribute. */
void add_escaped(struct buffer *html, struct span text);

/* All up to the start of the page's content, and all after it. `name` is that of the page's style
 * and script in batch/gallery/. */
void add_page_start(struct buffer *html, const char *name, struct span title);
void add_page_end(struct buffer *html, const char *name);

#endif
