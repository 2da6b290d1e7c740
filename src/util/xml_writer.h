/* Writing XML into a buffer, with libxml2. Any failure becomes the buffer's, so a caller writes a
 * whole document and checks once. Text must be UTF-8 that XML can hold; it is escaped here. */
#ifndef UTIL_XML_WRITER_H
#define UTIL_XML_WRITER_H

#include "util/buffer.h"

#include <libxml/xmlwriter.h>

struct xml_writer {
    xmlTextWriterPtr writer;
    struct buffer *out;
    struct buffer value; /* Build a value here for xml_built_attribute(). */
};

void xml_begin(struct xml_writer *xml, struct buffer *out);

/* Closes what is still open. */
void xml_finish(struct xml_writer *xml);

void xml_open(struct xml_writer *xml, const char *name);
void xml_close(struct xml_writer *xml);

/* These always write an end tag, as HTML needs. The second adds a line end. */
void xml_close_fully(struct xml_writer *xml);
void xml_close_line(struct xml_writer *xml);

void xml_attribute(struct xml_writer *xml, const char *name, const char *value);

/* Rounded to two places, with no trailing zeros. */
void xml_number_attribute(struct xml_writer *xml, const char *name, double value);

/* Takes the value from xml->value, and empties that. It must need no escaping. */
void xml_built_attribute(struct xml_writer *xml, const char *name);

void xml_text(struct xml_writer *xml, const char *text);

/* An element of text alone. */
void xml_element(struct xml_writer *xml, const char *name, const char *text);

/* Only for our own markup and code, never for a user's text. */
void xml_raw(struct xml_writer *xml, struct span markup);

#endif
