#include "cli/compat/compat.h"
#include "pipeline/output.h"
#include "util/xml_writer.h"

enum { USUAL_WIDTH = 1200, HEIGHT = 60, BASELINE = 24, FONT_SIZE = 14 };

void draw_no_input_error(const struct settings *settings)
{
    /* A file that was named with -o is left as it is. */
    if (!is_standard_stream(settings->output))
        return;
    double width = settings->layout.width > 0 ? settings->layout.width : USUAL_WIDTH;
    struct buffer svg = {0};
    struct xml_writer xml;
    xml_begin(&xml, &svg);
    xml_open(&xml, "svg");
    xml_attribute(&xml, "xmlns", "http://www.w3.org/2000/svg");
    xml_number_attribute(&xml, "width", width);
    xml_number_attribute(&xml, "height", HEIGHT);
    xml_open(&xml, "text");
    xml_number_attribute(&xml, "x", width / 2);
    xml_number_attribute(&xml, "y", BASELINE);
    xml_attribute(&xml, "text-anchor", "middle");
    xml_attribute(&xml, "font-family", "Verdana, sans-serif");
    xml_number_attribute(&xml, "font-size", FONT_SIZE);
    xml_text(&xml, "ERROR: No valid input provided to flamegraph.pl.");
    xml_finish(&xml);
    write_output(NULL, write_buffer, &svg, NULL);
    buffer_free(&svg);
}
