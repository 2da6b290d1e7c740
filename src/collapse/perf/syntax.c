#include "collapse/perf/syntax.h"

#include "collapse/native_names.h"

/* The kernel allows 15 bytes for a name. Other tools that write this format allow more. */
enum { MOST_WORDS_IN_COMM = 16 };

static bool is_id(struct span word)
{
    span_strip_prefix(&word, "-");
    return span_all(word, is_digit);
}

static bool parse_ids(struct span word, struct perf_header *header)
{
    size_t slash = span_find(word, "/");
    header->pid = slash == SPAN_NOT_FOUND ? SPAN("") : span_head(word, slash);
    header->tid = slash == SPAN_NOT_FOUND ? word : span_from(word, slash + 1);
    return is_id(header->tid) && (slash == SPAN_NOT_FOUND || is_id(header->pid));
}

static bool is_cpu(struct span word)
{
    return span_strip_prefix(&word, "[") && span_strip_suffix(&word, "]") && is_id(word);
}

static bool is_time(struct span word)
{
    if (!span_strip_suffix(&word, ":"))
        return false;
    struct span seconds = span_take(&word, span_contains(word, ",") ? ',' : '.');
    return span_all(seconds, is_digit) && span_all(word, is_digit);
}

static bool is_period(struct span word)
{
    return span_all(word, is_digit);
}

static bool is_event(struct span word)
{
    return word.size > 1 && span_ends(word, ":") && !is_time(word);
}

static struct span take_word_if(struct span *rest, bool (*test)(struct span))
{
    struct span after = *rest;
    struct span word = span_take_word(&after);
    if (!test(word))
        return SPAN("");
    *rest = after;
    return word;
}

/* Whether `rest` is all that follows the process name. */
static bool parse_fields(struct span rest, struct perf_header *header)
{
    if (!parse_ids(span_take_word(&rest), header))
        return false;
    take_word_if(&rest, is_cpu);
    header->time = take_word_if(&rest, is_time);
    header->period = take_word_if(&rest, is_period);
    header->event = take_word_if(&rest, is_event);
    span_strip_suffix(&header->event, ":");
    header->rest = span_trim(rest);
    return header->time.size || header->event.size || (!header->rest.size && !header->period.size);
}

bool perf_parse_header(struct span line, struct perf_header *header)
{
    /* A name may hold spaces and numbers, so each word is tried as the id that ends it. */
    line = span_trim(line);
    struct span rest = line;
    for (int words = 0; rest.size && words < MOST_WORDS_IN_COMM; words++) {
        struct span word = span_take_word(&rest);
        header->comm = span_between(line.at, word.at + word.size);
        if (parse_fields(rest, header))
            return true;
    }
    return false;
}

/* Takes the "(module)" that ends a line. It may hold parentheses of its own. */
static struct span take_module(struct span *line)
{
    size_t depth = 0;
    if (!span_ends(*line, ")"))
        return SPAN("");
    for (size_t at = line->size; at-- > 0;) {
        depth += line->at[at] == ')';
        if (line->at[at] != '(' || --depth > 0)
            continue;
        if (at > 0 && line->at[at - 1] != ' ')
            break;
        struct span module = span_between(line->at + at + 1, line->at + line->size - 1);
        span_strip_suffix(&module, " (deleted)");
        *line = span_trim_right(span_head(*line, at));
        return module;
    }
    return SPAN("");
}

bool perf_parse_frame(struct span line, struct perf_frame *frame)
{
    struct span address = span_take_word(&line);
    span_strip_prefix(&address, "0x");
    if (!span_to_hex(address, &frame->address))
        return false;
    line = span_trim_right(line);
    frame->module = take_module(&line);
    frame->symbol = name_without_offset(line);
    frame->offset = span_from(line, frame->symbol.size);
    return true;
}

static bool is_modifier(char c)
{
    return c != '\0' && strchr("ukhIGHpPSDWebRX", c);
}

struct span perf_event_family(struct span event)
{
    if (span_strip_prefix(&event, "cpu_core/") || span_strip_prefix(&event, "cpu_atom/"))
        event = span_take(&event, '/');
    size_t colon = span_find_last(event, ":");
    if (colon != SPAN_NOT_FOUND && span_all(span_from(event, colon + 1), is_modifier))
        return span_head(event, colon);
    size_t slash = span_find_last(event, "/");
    if (slash != SPAN_NOT_FOUND && span_all(span_from(event, slash + 1), is_modifier))
        return span_head(event, slash + 1);
    return event;
}
