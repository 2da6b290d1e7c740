#include "util/xml_writer.h"

#include "util/number.h"

#include <libxml/parser.h>

/* Never fails, since libxml2 would print about it. */
static int collect(void *out, const char *bytes, int size)
{
    buffer_add(out, (struct span){bytes, (size_t)size});
    return size;
}

static void check(struct xml_writer *xml, int result)
{
    xml->out->failed |= result < 0;
}

void xml_begin(struct xml_writer *xml, struct buffer *out)
{
    xmlInitParser();
    xmlOutputBufferPtr sink = xmlOutputBufferCreateIO(collect, NULL, out, NULL);
    *xml = (struct xml_writer){.writer = sink ? xmlNewTextWriter(sink) : NULL, .out = out};
    if (sink && !xml->writer)
        xmlOutputBufferClose(sink);
    out->failed |= !xml->writer;
}

void xml_finish(struct xml_writer *xml)
{
    if (xml->writer) {
        check(xml, xmlTextWriterEndDocument(xml->writer));
        xmlFreeTextWriter(xml->writer);
    }
    xml->out->failed |= xml->value.failed;
    buffer_free(&xml->value);
}

void xml_open(struct xml_writer *xml, const char *name)
{
    check(xml, xmlTextWriterStartElement(xml->writer, BAD_CAST name));
}

void xml_close(struct xml_writer *xml)
{
    check(xml, xmlTextWriterEndElement(xml->writer));
}

void xml_close_fully(struct xml_writer *xml)
{
    check(xml, xmlTextWriterFullEndElement(xml->writer));
}

void xml_close_line(struct xml_writer *xml)
{
    xml_close_fully(xml);
    xml_raw(xml, SPAN("\n"));
}

void xml_attribute(struct xml_writer *xml, const char *name, const char *value)
{
    check(xml, xmlTextWriterWriteAttribute(xml->writer, BAD_CAST name, BAD_CAST value));
}

void xml_number_attribute(struct xml_writer *xml, const char *name, double value)
{
    buffer_add_decimal(&xml->value, decimal_from_double(value, 2));
    xml_built_attribute(xml, name);
}

void xml_built_attribute(struct xml_writer *xml, const char *name)
{
    check(xml, xmlTextWriterStartAttribute(xml->writer, BAD_CAST name));
    xml_raw(xml, buffer_span(&xml->value));
    check(xml, xmlTextWriterEndAttribute(xml->writer));
    buffer_clear(&xml->value);
}

void xml_text(struct xml_writer *xml, const char *text)
{
    if (*text)
        check(xml, xmlTextWriterWriteString(xml->writer, BAD_CAST text));
}

void xml_element(struct xml_writer *xml, const char *name, const char *text)
{
    xml_open(xml, name);
    xml_text(xml, text);
    xml_close(xml);
}

void xml_raw(struct xml_writer *xml, struct span markup)
{
    check(xml, xmlTextWriterWriteRawLen(xml->writer, BAD_CAST markup.at, (int)markup.size));
}
