#include "collapse/formats/xctrace/rows.h"

#include "collapse/common/xml.h"

/* The elements that matter. A backtrace's value is a stack, a frame's is a location, a thread's is
 * its place in the parser's list, and any other's is a text. */
enum element {
    ELEMENT_OTHER,
    ELEMENT_FRAME,
    ELEMENT_BINARY,
    ELEMENT_PATH,
    ELEMENT_ADDRESSES,
    ELEMENT_BACKTRACE,
    ELEMENT_TAGGED_BACKTRACE,
    ELEMENT_TIME,
    ELEMENT_CYCLES,
    ELEMENT_EVENTS,
    ELEMENT_COUNTERS,
    ELEMENT_SAMPLE_TIME,
    ELEMENT_THREAD,
    ELEMENT_TID,
    ELEMENT_KINDS
};

static const char *const ELEMENT_NAMES[ELEMENT_KINDS] = {
    [ELEMENT_FRAME] = "frame",
    [ELEMENT_BINARY] = "binary",
    [ELEMENT_PATH] = "path",
    [ELEMENT_ADDRESSES] = "text-addresses",
    [ELEMENT_BACKTRACE] = "backtrace",
    [ELEMENT_TAGGED_BACKTRACE] = "tagged-backtrace",
    [ELEMENT_TIME] = "weight",
    [ELEMENT_CYCLES] = "cycle-weight",
    [ELEMENT_EVENTS] = "pmc-event",
    [ELEMENT_COUNTERS] = "pmc-events",
    [ELEMENT_SAMPLE_TIME] = "sample-time",
    [ELEMENT_THREAD] = "thread",
    [ELEMENT_TID] = "tid",
};

struct definition {
    enum element element;
    uint32_t value;
};

/* An element that has been opened. None nests in another of its own kind. */
struct opened {
    uint32_t id; /* Its own, or the one that it refers to, as numbered by `ids`. */
    bool is_ref;
};

struct parser {
    struct dump *dump;
    xctrace_row_fn *take_row;
    void *context;

    struct intern ids;
    struct intern texts;
    VEC(struct definition) definitions; /* For each id. */
    struct opened opened[ELEMENT_KINDS];
    VEC(struct thread_facts) threads;

    struct xctrace_row row;
    struct frame_facts frame;
    struct span binary;
    struct span leaf_name;
};

static enum element element_named(struct span name)
{
    for (enum element element = ELEMENT_FRAME; element < ELEMENT_KINDS; element++)
        if (span_is(name, ELEMENT_NAMES[element]))
            return element;
    return ELEMENT_OTHER;
}

/* A copy that lasts as long as the parser. */
static struct span keep(struct parser *parser, struct span text)
{
    return intern_key(&parser->texts, intern_add(&parser->texts, text));
}

static void read_attributes(struct parser *parser, enum element element,
                            const struct xml_element *tag)
{
    if (element == ELEMENT_FRAME) {
        struct span name = xml_attribute_value(tag, "name");
        struct span address = xml_attribute_value(tag, "addr");
        parser->frame = (struct frame_facts){.name = keep(parser, name.size ? name : address)};
        parse_address(address, &parser->frame.address);
        parser->frame.kind = kind_at_address(parser->frame.address);
    } else if (element == ELEMENT_BINARY) {
        struct span path = xml_attribute_value(tag, "path");
        parser->binary = keep(parser, path.size ? path : xml_attribute_value(tag, "name"));
    } else if (element == ELEMENT_THREAD) {
        parser->row.thread =
            parse_instruments_thread(keep(parser, xml_attribute_value(tag, "fmt")));
    } else if (element == ELEMENT_BACKTRACE || element == ELEMENT_TAGGED_BACKTRACE) {
        /* "leaf ← (8 other frames)" */
        struct span summary = xml_attribute_value(tag, "fmt");
        parser->leaf_name = keep(parser, span_head(summary, span_find_last(summary, " \u2190 ")));
        dump_discard(parser->dump);
    }
}

static rk_status on_open(void *context, const struct xml_element *tag)
{
    struct parser *parser = context;
    enum element element = element_named(tag->name);
    if (element != ELEMENT_OTHER) {
        struct span ref = xml_attribute_value(tag, "ref");
        uint32_t id = intern_add(&parser->ids, ref.size ? ref : xml_attribute_value(tag, "id"));
        parser->opened[element] = (struct opened){id, ref.size > 0};
        if (!ref.size)
            read_attributes(parser, element, tag);
    } else if (span_is(tag->name, "row")) {
        parser->row = (struct xctrace_row){.schema = parser->row.schema,
                                           .thread = {.process_id = NO_ID, .thread_id = NO_ID}};
    } else if (span_is(tag->name, "source")) {
        span_to_unsigned(xml_attribute_value(tag, "line"), &parser->frame.line);
    } else if (span_is(tag->name, "schema")) {
        parser->row.schema = keep(parser, xml_attribute_value(tag, "name"));
    } else if (span_is(tag->name, "trace-toc")) {
        return fail_with(parser->dump->reading->error, RK_ERROR_DATA,
                         "this only lists a trace's tables; run xctrace export with --xpath "
                         "'/trace-toc/run[@number=\"1\"]/data/table[@schema=\"time-profile\"]'");
    }
    return RK_OK;
}

/* In older exports frames are decimal addresses, ended by 0, and only the leaf has a name. */
static void push_addresses(struct parser *parser, struct span addresses)
{
    const struct reading *reading = parser->dump->reading;
    while (addresses.size && reading->profile->fault == RK_OK) {
        struct frame_facts frame = {.name = span_take_word(&addresses)};
        char hex[sizeof "0x" + 16];
        if (span_to_unsigned(frame.name, &frame.address)) {
            if (!frame.address)
                continue;
            snprintf(hex, sizeof hex, "0x%jx", (uintmax_t)frame.address);
            frame.name = span_of(hex);
            frame.kind = kind_at_address(frame.address);
        }
        if (!reading->frames.count && parser->leaf_name.size)
            frame.name = parser->leaf_name;
        dump_push(parser->dump, &frame);
    }
}

/* The value of an element that has just been spelled out. */
static uint32_t value_of(struct parser *parser, enum element element, struct span text)
{
    switch (element) {
    case ELEMENT_FRAME:
        return dump_location(parser->dump, &parser->frame);
    case ELEMENT_BACKTRACE:
        return dump_take_sample(parser->dump).stack;
    case ELEMENT_TAGGED_BACKTRACE:
        /* Xcode 26 has a backtrace inside, and Xcode 27 the frames themselves. */
        return dump_has_stack(parser->dump) ? dump_take_sample(parser->dump).stack
                                            : parser->row.stack;
    case ELEMENT_THREAD:
        profile_allocated(parser->dump->reading->profile,
                          vec_push(&parser->threads, parser->row.thread));
        return (uint32_t)parser->threads.count - 1;
    case ELEMENT_BINARY:
        return intern_add(&parser->texts, parser->binary);
    default:
        return intern_add(&parser->texts, span_trim(text));
    }
}

static void use_text(struct parser *parser, enum element element, struct span text)
{
    if (element == ELEMENT_BINARY) {
        parser->frame.module = text;
    } else if (element == ELEMENT_PATH) {
        parser->frame.file = text;
    } else if (element == ELEMENT_ADDRESSES) {
        push_addresses(parser, text);
    } else if (element == ELEMENT_SAMPLE_TIME) {
        parser->row.time = text;
    } else if (element == ELEMENT_TID) {
        parser->row.thread.thread_id = parse_id(text);
    } else if (element == ELEMENT_COUNTERS) {
        parser->row.counters = text;
    } else {
        parser->row.weight = text;
        parser->row.measure = element == ELEMENT_TIME     ? XCTRACE_TIME
                              : element == ELEMENT_CYCLES ? XCTRACE_CYCLES
                                                          : XCTRACE_EVENTS;
    }
}

static void use_value(struct parser *parser, enum element element, uint32_t value)
{
    if (element == ELEMENT_FRAME)
        reading_push(parser->dump->reading, value);
    else if (element == ELEMENT_BACKTRACE || element == ELEMENT_TAGGED_BACKTRACE)
        parser->row.stack = value;
    else if (element == ELEMENT_THREAD)
        parser->row.thread = parser->threads.at[value];
    else
        use_text(parser, element, intern_key(&parser->texts, value));
}

static void close_element(struct parser *parser, enum element element, struct span text)
{
    struct opened opened = parser->opened[element];
    struct definition *definition = &parser->definitions.at[opened.id];
    if (!opened.is_ref) {
        /* A stack that has lost a frame must not pass for whole in later rows. */
        bool is_stack = element == ELEMENT_BACKTRACE || element == ELEMENT_TAGGED_BACKTRACE;
        definition->element = is_stack && parser->row.lost_ref.size ? ELEMENT_OTHER : element;
        definition->value = value_of(parser, element, text);
    }
    if (parser->dump->reading->profile->fault != RK_OK)
        return;
    if (definition->element == element)
        use_value(parser, element, definition->value);
    else if (!parser->row.lost_ref.size)
        parser->row.lost_ref = intern_key(&parser->ids, opened.id);
}

static rk_status on_close(void *context, struct span name, struct span text)
{
    struct parser *parser = context;
    if (parser->ids.failed || parser->texts.failed ||
        !vec_extend(&parser->definitions, intern_count(&parser->ids)))
        return fail_memory(parser->dump->reading->error);
    enum element element = element_named(name);
    if (element != ELEMENT_OTHER)
        close_element(parser, element, text);
    else if (span_is(name, "row"))
        parser->take_row(parser->context, &parser->row);
    return RK_OK;
}

rk_status xctrace_read_rows(struct dump *dump, xctrace_row_fn *take_row, void *context)
{
    static const struct xml_handler handler = {
        .open = on_open, .close = on_close, .keeps_sound_part = true};
    struct parser parser = {.dump = dump, .take_row = take_row, .context = context};
    rk_status status = xml_read(dump->reading, &handler, &parser);
    profile_allocated(dump->reading->profile, !parser.ids.failed && !parser.texts.failed);
    intern_free(&parser.ids);
    intern_free(&parser.texts);
    vec_free(&parser.definitions);
    vec_free(&parser.threads);
    return status;
}
