#include "collapse/common/xml.h"

#include "util/limits.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <pthread.h>

/* libxml2 describes an attribute with five pointers. */
enum { ATTRIBUTE_NAME = 0, ATTRIBUTE_VALUE = 3, ATTRIBUTE_END = 4, ATTRIBUTE_FIELDS = 5 };

struct document {
    struct reading *reading;
    const struct xml_handler *handler;
    void *context;
    xmlParserCtxt *parser;
    uint64_t lines_before;
    struct buffer text;
    rk_status status;
    bool is_malformed;
};

struct span xml_attribute_value(const struct xml_element *element, const char *name)
{
    for (size_t i = 0; i < element->attribute_count; i++) {
        const xmlChar **fields = &element->attributes[i * ATTRIBUTE_FIELDS];
        if (strcmp((const char *)fields[ATTRIBUTE_NAME], name) == 0)
            return span_between((const char *)fields[ATTRIBUTE_VALUE],
                                (const char *)fields[ATTRIBUTE_END]);
    }
    return SPAN("");
}

static bool has_stopped(const struct document *document)
{
    return document->status != RK_OK || document->is_malformed ||
           document->reading->profile->fault != RK_OK;
}

static uintmax_t update_line(const struct document *document)
{
    int line = xmlSAX2GetLineNumber(document->parser);
    document->reading->line = document->lines_before + (uint64_t)MAX(line, 1);
    return document->reading->line;
}

/* The parser is stopped by ending its input, which is safe whatever it is in the middle of. */
static int read_input(void *context, char *bytes, int size)
{
    struct document *document = context;
    struct reading *reading = document->reading;
    size_t stored = 0;
    if (!has_stopped(document))
        document->status = input_read(reading->input, bytes, (size_t)size, &stored, reading->error);
    return has_stopped(document) ? 0 : (int)stored;
}

static void on_open(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                    int namespace_count, const xmlChar **namespaces, int attribute_count,
                    int default_count, const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)default_count;
    struct document *document = context;
    if (has_stopped(document))
        return;
    struct xml_element element = {span_of((const char *)name), attributes, (size_t)attribute_count};
    update_line(document);
    document->status = document->handler->open(document->context, &element);
    buffer_clear(&document->text);
}

static void on_close(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)prefix, (void)uri;
    struct document *document = context;
    if (has_stopped(document))
        return;
    update_line(document);
    document->status = document->handler->close(document->context, span_of((const char *)name),
                                                buffer_span(&document->text));
    buffer_clear(&document->text);
}

static void on_text(void *context, const xmlChar *text, int size)
{
    struct document *document = context;
    if (has_stopped(document))
        return;
    buffer_add(&document->text, (struct span){(const char *)text, (size_t)size});
    if (document->text.failed)
        document->status = fail_memory(document->reading->error);
    else if (document->text.size > MIB(LIMIT_LINE_MIB))
        document->status = fail_with(document->reading->error, RK_ERROR_LIMIT,
                                     "line %ju: a text is longer than the limit of %d MiB",
                                     update_line(document), LIMIT_LINE_MIB);
}

/* Entities and default attributes both let a few bytes stand for many. */
static void refuse_declaration(struct document *document, const char *kind, const xmlChar *name)
{
    if (!has_stopped(document))
        document->status = fail_with(document->reading->error, RK_ERROR_DATA,
                                     "line %ju: the XML declares the %s '%.80s', which is not "
                                     "allowed",
                                     update_line(document), kind, (const char *)name);
}

static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content __attribute__((unused)))
{
    (void)type, (void)public_id, (void)system_id;
    refuse_declaration(context, "entity", name);
}

static void on_attribute_rule(void *context, const xmlChar *element, const xmlChar *name, int type,
                              int presence, const xmlChar *default_value, xmlEnumeration *choices)
{
    (void)element, (void)type, (void)presence, (void)default_value;
    xmlFreeEnumeration(choices);
    refuse_declaration(context, "attribute", name);
}

/* libxml2 2.12 made this argument const. */
#if LIBXML_VERSION >= 21200
typedef const xmlError reported_error;
#else
typedef xmlError reported_error;
#endif

static void on_error(void *context, reported_error *report)
{
    struct document *document = context;
    struct reading *reading = document->reading;
    if (has_stopped(document) || report->level != XML_ERR_FATAL)
        return;
    if (report->code == XML_ERR_NO_MEMORY || !report->message) {
        document->status = fail_memory(reading->error);
        return;
    }
    struct span message = span_of(report->message);
    struct span cause = span_take(&message, '\n');
    uintmax_t line = update_line(document);
    document->is_malformed = reading->profile->is_cut_off = true;
    if (document->handler->keeps_sound_part)
        reading_skip(reading, "the rest is not well-formed XML (%.*s)", SPAN_QUOTE(cause));
    else
        document->status =
            fail_with(reading->error, RK_ERROR_DATA, "line %ju: the XML is not well-formed (%.*s)",
                      line, SPAN_QUOTE(cause));
}

static void print_nothing(void *context, const char *format, ...)
{
    (void)context, (void)format;
}

static void parse(struct document *document)
{
    xmlSAXHandler events = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_open,
        .endElementNs = on_close,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .entityDecl = on_entity,
        .attributeDecl = on_attribute_rule,
        .serror = on_error,
    };
    xmlParserCtxt *parser = xmlCreateIOParserCtxt(&events, document, read_input, NULL, document,
                                                  XML_CHAR_ENCODING_NONE);
    if (!parser) {
        document->status = fail_memory(document->reading->error);
        return;
    }
    document->parser = parser;
    /* NOENT decodes "&amp;" in attributes. The parser can look up no entities but XML's five. */
    xmlCtxtUseOptions(parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_IGNORE_ENC);
    if (xmlParseDocument(parser) != 0 && !has_stopped(document))
        document->status = fail_with(document->reading->error, RK_ERROR_DATA,
                                     "line %ju: the XML cannot be read", update_line(document));
    xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);
}

rk_status xml_read(struct reading *reading, const struct xml_handler *handler, void *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);

    /* Errors that belong to no parser go to this function, of which each thread has its own. */
    xmlGenericErrorFunc print = xmlGenericError;
    void *print_context = xmlGenericErrorContext;
    xmlSetGenericErrorFunc(NULL, print_nothing);
    struct document document = {
        .reading = reading, .handler = handler, .context = context, .lines_before = reading->line};
    parse(&document);
    xmlSetGenericErrorFunc(print_context, print);

    buffer_free(&document.text);
    TRY(document.status);
    return profile_check(reading->profile, reading->error);
}
