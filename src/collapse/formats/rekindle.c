/* Our own SVG and HTML files, by the profile that is embedded in them. */
#include "collapse/common/xml.h"
#include "collapse/reader.h"
#include "embed/base64.h"
#include "embed/embed.h"
#include "util/limits.h"

struct document {
    struct reading *reading;
    bool is_ours;
    bool is_in_chunk;
    struct buffer data;
};

static rk_status open_element(void *context, const struct xml_element *element)
{
    struct document *document = context;
    bool is_metadata = span_is(element->name, "metadata");
    document->is_ours |=
        is_metadata && span_is(xml_attribute_value(element, "id"), "rekindle-view");
    document->is_in_chunk =
        is_metadata && span_is(xml_attribute_value(element, "class"), EMBED_CLASS);
    return RK_OK;
}

static rk_status close_element(void *context, struct span name, struct span text)
{
    (void)name;
    struct document *document = context;
    if (document->is_in_chunk)
        buffer_add(&document->data, text);
    document->is_in_chunk = false;
    if (document->data.size > MIB(LIMIT_WHOLE_INPUT_MIB))
        return fail_with(document->reading->error, RK_ERROR_LIMIT,
                         "its data is larger than the limit of %d MiB", LIMIT_WHOLE_INPUT_MIB);
    return document->data.failed ? fail_memory(document->reading->error) : RK_OK;
}

static rk_status unpack(const struct reading *reading, struct span packed, struct buffer *bytes)
{
    const rk_collapse_options quietly = rk_collapse_options_default();
    struct reading inner = {.error = reading->error};
    rk_status status = input_open(&inner.input, read_from_span, &packed, &quietly, inner.error);
    if (status == RK_OK)
        status = reading_take_all(&inner, bytes);
    input_close(inner.input);
    return error_locate(reading->error, status, "its embedded data");
}

static rk_status read_document(struct document *document, struct buffer *bytes)
{
    static const struct xml_handler handler = {.open = open_element, .close = close_element};
    struct reading *reading = document->reading;
    TRY(xml_read(reading, &handler, document));
    if (!document->is_ours)
        return fail_with(reading->error, RK_ERROR_NOT_PROFILE,
                         "this SVG is another tool's, and holds a picture but not its stacks; "
                         "give the profile that it was drawn from");
    if (!document->data.size)
        return fail_with(reading->error, RK_ERROR_NOT_PROFILE,
                         "this picture was drawn without its profile (--no-embed, or a compat "
                         "tool), so narrow frames are lost; draw it again with --embed, or "
                         "read what is drawn with --from flame-svg");
    if (!base64_decode_in_place(&document->data))
        return fail_with(reading->error, RK_ERROR_DATA, "its embedded data is not base64");
    TRY(unpack(reading, buffer_span(&document->data), bytes));
    TRY(embed_decode(reading->profile, buffer_span(bytes), reading->options->keep_guesses,
                     reading->error));
    if (profile_has_guesses(reading->profile))
        reading_note(reading, "using the guesses stored in it; %s gives the stacks as recorded",
                     "--repair=off");
    return RK_OK;
}

static rk_status read_rekindle(struct reading *reading)
{
    reading->traits.knows_calls = true;
    reading->traits.counts_from_start = true;
    struct document document = {.reading = reading};
    struct buffer bytes = {0};
    rk_status status = read_document(&document, &bytes);
    buffer_free(&document.data);
    buffer_free(&bytes);
    return status;
}

/* Any SVG is claimed, so that another tool's gets a reason. Of HTML, only ours is. */
static enum bid bid_rekindle(const struct head *head)
{
    enum { PREAMBLE_SIZE = 16 * 1024 };
    struct span start = span_head(span_trim_left(head->bytes), PREAMBLE_SIZE);
    if (!span_starts(start, "<") || !span_contains(start, "<svg"))
        return BID_NONE;
    if (span_contains(start, "id=\"rekindle\""))
        return BID_CERTAIN;
    return span_contains(start, "<html") ? BID_NONE : BID_LIKELY;
}

const struct reader rekindle_reader = {
    .name = "rekindle",
    .summary = "rekindle's own SVG, SVGZ and HTML",
    .bid = bid_rekindle,
    .read = read_rekindle,
};
