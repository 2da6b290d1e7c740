#include "batch/pages/page.h"

#include "batch/folder.h"
#include "util/resource.h"
#include "util/utf8.h"

#include <libxml/entities.h>
#include <libxml/parser.h>

extern const struct resource gallery_scripts[];
extern const struct resource gallery_styles[];

void flush_text(struct buffer *text, FILE *out)
{
    struct span bytes = buffer_span(text);
    fwrite(bytes.at, 1, bytes.size, out);
    buffer_clear(text);
}

void add_escaped(struct buffer *html, struct span text)
{
    struct buffer printable = {0};
    buffer_add_printable(&printable, text);
    xmlChar *escaped = xmlEncodeSpecialChars(NULL, (const xmlChar *)buffer_text(&printable));
    buffer_add_text(html, escaped ? (const char *)escaped : "");
    html->failed |= printable.failed || !escaped;
    xmlFree(escaped);
    buffer_free(&printable);
}

static void add_resource(struct buffer *html, const struct resource *table, const char *name)
{
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            buffer_add(html, table->text);
}

void add_page_start(struct buffer *html, const char *name, struct span title)
{
    buffer_add_text(html, PAGE_START "<title>");
    add_escaped(html, title);
    buffer_add_text(html, "</title>\n<style>\n");
    add_resource(html, gallery_styles, "page");
    add_resource(html, gallery_styles, name);
    buffer_add_text(html, "</style>\n</head>\n<body>\n");
}

void add_page_end(struct buffer *html, const char *name)
{
    buffer_add_text(html, "<script>\n");
    add_resource(html, gallery_scripts, name);
    buffer_add_text(html, "</script>\n</body>\n</html>\n");
}
