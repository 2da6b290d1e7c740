/* Go's tracebacks: of a panic, a SIGQUIT, runtime.Stack, or the goroutine profile at debug=2.
 *
 * They are usually found in a log, so other lines may lie around and within them, and each line may
 * start with a prefix such as a time. A frame is a call on one line and its place on the next. */
#include "collapse/common/dump.h"
#include "collapse/formats/go/labels.h"

struct goroutines {
    struct dump dump;
    label_vec labels;
    bool is_in_goroutine;
    size_t prefix_size;
    struct buffer function; /* Of a call whose place is still to come. */
};

struct header {
    size_t prefix_size;
    int64_t id;
    struct span status;
};

/* "goroutine 18 [chan receive, 5 minutes]:", perhaps with "gp=0xc0 m=nil" before the bracket. */
static bool parse_header(struct span line, struct header *header)
{
    line = span_trim_right(line);
    if (!span_strip_suffix(&line, "]:"))
        return false;
    header->prefix_size = span_find(line, "goroutine ");
    line = span_from(line, header->prefix_size);
    span_take_word(&line);
    header->id = parse_id(span_take_word(&line));
    span_take(&line, '[');
    header->status = line;
    return header->id != NO_ID && line.size;
}

/* The function of "main.(*Oven).mix(0x1, {0x2, 0x3})", or nothing if the text is not a call. */
static struct span function_of(struct span text)
{
    struct span name = span_head(text, span_find_last(text, "("));
    bool is_call = span_ends(text, ")") && name.size < text.size && !span_contains(name, " ");
    return is_call ? name : SPAN("");
}

/* "/srv/main.go:9 +0x1e fp=0xc0 sp=0xc0 pc=0x4b", where all after the line is optional. */
static bool parse_place(struct span text, struct frame_facts *frame)
{
    span_strip_prefix(&text, "#011"); /* A tab, as syslog writes it. */
    text = span_head(text, MIN(span_find(text, " +0x"), span_find(text, " fp=0x")));
    return parse_source_place(span_head(text, span_find(text, " pc=0x")), frame);
}

static void end_goroutine(struct goroutines *go)
{
    struct reading *reading = go->dump.reading;
    if (!go->is_in_goroutine)
        return;
    struct sample sample = dump_take_sample(&go->dump);
    sample.labels = go_take_labels(reading->profile, &go->labels);
    if (go->function.size)
        reading_skip(reading, "a goroutine's stack breaks off at %.*s",
                     SPAN_QUOTE(buffer_span(&go->function)));
    else
        reading_add(reading, WEIGHED(sample, WHOLE(1)));
    buffer_clear(&go->function);
    go->is_in_goroutine = false;
}

static void begin_goroutine(struct goroutines *go, const struct header *header)
{
    rk_profile *profile = go->dump.reading->profile;
    size_t labels = span_find(header->status, " labels:{");
    struct span state = span_head(header->status, labels);
    go_add_text_label(profile, &go->labels, SPAN("state"), span_take(&state, ','));
    go_parse_labels(profile, &go->labels, span_from(header->status, labels));
    dump_set_thread(&go->dump, SPAN("goroutine"), NO_ID, header->id);
    go->prefix_size = header->prefix_size;
    go->is_in_goroutine = true;
}

static void read_stack_line(struct goroutines *go, struct span text)
{
    struct frame_facts frame = {.name = buffer_span(&go->function)};
    if (frame.name.size && parse_place(text, &frame)) {
        dump_push(&go->dump, &frame);
        buffer_clear(&go->function);
    } else if (span_strip_prefix(&text, "created by ")) {
        go_add_text_label(go->dump.reading->profile, &go->labels, SPAN("created-by"),
                          span_take_word(&text));
        end_goroutine(go);
    } else if (span_is(text, "...additional frames elided...")) {
        go->dump.is_truncated = true;
    } else if (span_starts(text, "...") && span_ends(text, " frames elided...")) {
        /* Since Go 1.21 it is the middle of a deep stack that is left out. */
        reading_push_name(go->dump.reading, SPAN("[elided]"));
    } else if (!text.size || span_starts(text, "[originating from goroutine ")) {
        end_goroutine(go);
    } else if (function_of(text).size) {
        buffer_clear(&go->function);
        buffer_add(&go->function, function_of(text));
    }
}

static rk_status read_goroutines(struct reading *reading)
{
    struct goroutines go = {.dump = dump_begin(reading)};
    for (struct span line; reading_next_line(reading, &line);) {
        struct header header;
        if (parse_header(line, &header)) {
            end_goroutine(&go);
            begin_goroutine(&go, &header);
        } else if (go.is_in_goroutine) {
            read_stack_line(&go, span_trim(span_from(line, go.prefix_size)));
        }
    }
    reading->profile->is_cut_off = go.function.size > 0;
    end_goroutine(&go);
    profile_allocated(reading->profile, !go.function.failed);
    buffer_free(&go.function);
    vec_free(&go.labels);
    TRY(dump_end(&go.dump));
    reading->profile->columns.at[DUMP_SAMPLES_COLUMN].name =
        symbols_add_string(&reading->profile->symbols, SPAN("goroutines"));
    return RK_OK;
}

static enum bid bid_goroutines(const struct head *head)
{
    for (struct span rest = text_part_of(head->lines); rest.size;) {
        struct header header;
        if (!parse_header(span_take(&rest, '\n'), &header))
            continue;
        struct span next = rest;
        if (function_of(span_trim(span_from(span_take(&next, '\n'), header.prefix_size))).size)
            return BID_CERTAIN;
    }
    return BID_NONE;
}

const struct reader goroutines_reader = {
    .name = "goroutines",
    .summary = "Go tracebacks: panics, SIGQUIT, and the goroutine profile at debug=2",
    .bid = bid_goroutines,
    .read = read_goroutines,
};
