/* XML as a stream of elements, through libxml2.
 *
 * Nothing but the input is read: no network, no DTD and no external entity. A document that
 * declares an entity is refused, so nothing expands. Nothing is printed, and threads may each read
 * a document of their own. */
#ifndef COLLAPSE_COMMON_XML_H
#define COLLAPSE_COMMON_XML_H

#include "collapse/reading.h"

struct xml_element {
    struct span name; /* Without its namespace prefix, as all names here are. */
    const unsigned char **attributes;
    size_t attribute_count;
};

/* The decoded value of an attribute. It is empty if the element has none of that name. */
struct span xml_attribute_value(const struct xml_element *element, const char *name);

/* What these functions get is lent for the call, during which reading->line is the tag's line.
 * One that fails fills reading->error. That ends the reading, as a fault in the profile does. */
struct xml_handler {
    rk_status (*open)(void *context, const struct xml_element *element);
    /* `text` is all since the last tag, CDATA included: the content, if there are no children. */
    rk_status (*close)(void *context, struct span name, struct span text);
    /* Where the XML breaks off or goes wrong, count the rest as damage rather than fail. */
    bool keeps_sound_part;
};

/* Reads what is left of reading->input, as UTF-8. Lines count on from reading->line. */
rk_status xml_read(struct reading *reading, const struct xml_handler *handler, void *context);

#endif
