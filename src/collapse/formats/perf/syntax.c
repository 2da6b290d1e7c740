#include "collapse/formats/perf/syntax.h"

#include "collapse/common/native_names.h"
#include "model/timeline.h"

/* The kernel allows 15 bytes for a name. Other tools that write this format allow more. */
enum { MOST_WORDS_IN_COMM = 16 };

/* perf aligns addresses and most other numbers to the right of this many columns. */
enum { FIELD_WIDTH = 16 };

/* Every sample has a header, so its words are tested without a call for each byte. */
static size_t count_digits(struct span text)
{
    size_t count = 0;
    while (count < text.size && is_digit(text.at[count]))
        count++;
    return count;
}

static bool is_number(struct span word)
{
    return word.size && count_digits(word) == word.size;
}

static bool is_id(struct span word)
{
    return is_number(span_from(word, span_starts(word, "-")));
}

/* Where the "/" of "pid/tid" is, or 0. */
static size_t end_of_pid(struct span word)
{
    size_t sign = span_starts(word, "-");
    size_t end = sign + count_digits(span_from(word, sign));
    return end > sign && span_starts(span_from(word, end), "/") ? end : 0;
}

static bool is_ids(struct span word)
{
    size_t slash = end_of_pid(word);
    return is_id(span_from(word, slash ? slash + 1 : 0));
}

static struct span inside_brackets(struct span word)
{
    bool has_brackets = span_starts(word, "[") && span_ends(word, "]");
    return has_brackets ? (struct span){word.at + 1, word.size - 2} : SPAN("");
}

static bool is_cpu(struct span word)
{
    return is_id(inside_brackets(word));
}

static bool is_mode_letter(char c)
{
    return c != '\0' && strchr("KUHGgMESp", c);
}

static bool is_mode(struct span word)
{
    return word.size && !is_digit(word.at[0]) && span_all(word, is_mode_letter);
}

static bool is_date_part(char c)
{
    return is_digit(c) || c == '-' || c == ':' || c == '.';
}

/* Either half of "2024-05-17 09:30:01.250000". */
static bool is_time_of_day(struct span word)
{
    return word.size > 7 && (word.at[4] == '-' || word.at[2] == ':') &&
           span_all(word, is_date_part);
}

/* Seconds and a fraction, with a point or a comma between them, and a colon. */
static bool is_time(struct span word)
{
    size_t seconds = count_digits(word);
    struct span rest = span_from(word, seconds);
    return seconds && span_ends(rest, ":") && (rest.at[0] == '.' || rest.at[0] == ',') &&
           is_number((struct span){rest.at + 1, rest.size - 2});
}

/* The value of as many digits as cannot overflow. */
static uint64_t value_of(const char *digits, size_t count)
{
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value * 10 + (uint64_t)(digits[i] - '0');
    return value;
}

bool perf_parse_time(struct span text, uint64_t *time)
{
    enum { MOST_SECOND_DIGITS = 11, NANOSECOND_DIGITS = 9, NANOSECONDS = 1000000000 };
    size_t seconds = count_digits(text);
    if (!seconds || seconds > MOST_SECOND_DIGITS)
        return false;
    struct span fraction = span_head(span_from(text, seconds + 1), NANOSECOND_DIGITS);
    size_t places = count_digits(fraction);
    uint64_t nanoseconds = value_of(fraction.at, places);
    for (; places < NANOSECOND_DIGITS; places++)
        nanoseconds *= 10;
    return !__builtin_mul_overflow(value_of(text.at, seconds), NANOSECONDS, time) &&
           !__builtin_add_overflow(*time, nanoseconds, time);
}

int64_t perf_parse_id(struct span text)
{
    enum { MOST_DIGITS = 18 };
    return text.size <= MOST_DIGITS && is_number(text) ? (int64_t)value_of(text.at, text.size)
                                                       : NO_ID;
}

bool perf_is_record(struct span text)
{
    return span_starts(text, "PERF_RECORD_");
}

static bool is_event(struct span word)
{
    return (word.size > 1 && span_ends(word, ":") && !is_time(word)) || perf_is_record(word);
}

/* The words of a line, with the next one already found. */
struct words {
    struct span next;
    struct span rest;
};

static inline struct span take_word_if(struct words *words, bool (*test)(struct span))
{
    struct span word = words->next;
    if (!test(word))
        return SPAN("");
    words->next = span_take_word(&words->rest);
    return word;
}

/* From the start of the blanks before a word of `text` to the end of that text. */
static struct span from_blanks_before(struct span word, struct span text)
{
    const char *start = word.at;
    while (start > text.at && is_blank(start[-1]))
        start--;
    return span_between(start, text.at + text.size);
}

/* Whether a word of `text` is a sample's address, which has a blank before its 16 columns. */
static bool is_address_field(struct span word, struct span text)
{
    return span_all(word, is_hex_digit) &&
           word.at + word.size - from_blanks_before(word, text).at > FIELD_WIDTH;
}

/* Whether `text` is all that follows the process name. */
static bool parse_fields(struct span text, struct perf_header *header)
{
    struct words words = {.rest = text};
    words.next = span_take_word(&words.rest);
    struct span ids = take_word_if(&words, is_ids);
    header->pid = span_head(ids, end_of_pid(ids));
    header->tid = span_from(ids, header->pid.size ? header->pid.size + 1 : 0);
    header->cpu = inside_brackets(take_word_if(&words, is_cpu));
    bool has_cpu = header->cpu.size;
    if (header->tid.size || has_cpu) {
        take_word_if(&words, is_mode);
        if (take_word_if(&words, is_time_of_day).size)
            take_word_if(&words, is_time_of_day);
    }
    header->time = take_word_if(&words, is_time);
    header->period = take_word_if(&words, is_number);
    header->event = take_word_if(&words, is_event);
    header->event.size -= span_ends(header->event, ":");
    struct span first = words.next;
    if (header->period.size && !header->event.size && is_address_field(header->period, text)) {
        first = header->period;
        header->period = SPAN("");
    }
    header->rest = first.size ? from_blanks_before(first, text) : SPAN("");

    /* The fewer fields say that this is a header, the less else the line may hold. */
    if (!header->comm.size || !header->tid.size)
        return (has_cpu || header->time.size) && (header->event.size || !header->rest.size);
    return header->time.size || header->event.size ||
           (!header->rest.size && (has_cpu || !header->period.size));
}

bool perf_parse_header(struct span line, struct perf_header *header)
{
    /* A name may be empty or hold spaces and numbers, so each word is tried as the first field. */
    line = span_trim(line);
    struct span rest = line;
    header->comm = SPAN("");
    for (int words = 0; rest.size && words <= MOST_WORDS_IN_COMM; words++) {
        bool may_be_field = is_digit(rest.at[0]) || rest.at[0] == '-' || rest.at[0] == '[';
        if (may_be_field && parse_fields(rest, header))
            return line.at[0] != '#' || (!is_blank(line.at[1]) && header->time.size);
        struct span word = span_take_word(&rest);
        header->comm = span_between(line.at, word.at + word.size);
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
        module = name_without_offset(module);
        span_strip_suffix(&module, " (deleted)");
        *line = span_trim_right(span_head(*line, at));
        return module;
    }
    return SPAN("");
}

bool perf_parse_frame(struct span line, struct perf_frame *frame)
{
    struct span address = span_take_word(&line);
    /* A tab follows the address of an instruction that -F +brstackinsn lists. */
    bool is_instruction = line.size && address.at[address.size] == '\t' &&
                          address.size == FIELD_WIDTH && address.at[0] == '0';
    span_strip_prefix(&address, "0x");
    if (is_instruction || !span_to_hex(address, &frame->address))
        return false;
    line = span_trim_right(line);
    frame->module = take_module(&line);
    frame->symbol = name_without_offset(line);
    frame->offset = span_from(line, frame->symbol.size);
    return true;
}

/* Where the last " (module)" in some fields ends, or 0 if there is none. */
static size_t end_of_module(struct span fields)
{
    size_t end = 0;
    size_t depth = 0;
    for (size_t at = 1; at + 1 < fields.size + (depth > 0); at++) {
        const char *c = &fields.at[at];
        if (*c == '(' && (depth || (c[-1] == ' ' && (c[1] == '/' || c[1] == '['))))
            depth++;
        else if (*c == ')' && depth && --depth == 0)
            end = at + 1;
    }
    return end;
}

static bool is_page_size(struct span word)
{
    return span_is(word, "N/A") || (word.size && is_digit(word.at[0]));
}

/* Without a module to end it, a symbol ends at its offset, or where a later field begins. */
static struct span without_later_fields(struct span frame)
{
    static const char *const fields[] = {"  ", " ABI:", " ilen: ", " insn: ", "\t"};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        frame = span_head(frame, span_find(frame, fields[i]));
    size_t offset = span_find(frame, "+0x");
    if (offset == SPAN_NOT_FOUND)
        return frame;
    return span_head(
        frame,
        offset + span_take_word(&(struct span){frame.at + offset, frame.size - offset}).size);
}

struct span perf_find_frame(struct span fields)
{
    size_t end = end_of_module(fields);
    fields = end ? span_head(fields, end) : fields;
    /* A data address has the same form, but the instruction's comes last. */
    struct span frame = SPAN("");
    for (struct span rest = fields; rest.size;) {
        struct span word = span_take_word(&rest);
        if (rest.size && is_address_field(word, fields) && rest.at == word.at + word.size + 1 &&
            !is_page_size(span_take_word(&(struct span){rest.at, rest.size})))
            frame = span_between(word.at, fields.at + fields.size);
    }
    if (frame.size)
        return end || span_ends(frame, ")") ? frame : without_later_fields(frame);

    /* Other tools, and mail programs, do not keep to the columns. */
    struct perf_frame parts;
    bool is_frame = perf_parse_frame(fields, &parts) && (parts.module.size || parts.offset.size);
    return is_frame ? span_trim(fields) : SPAN("");
}

bool perf_is_number_field(struct span line)
{
    struct span word = span_take_word(&(struct span){line.at, line.size});
    return word.at + word.size - line.at == FIELD_WIDTH;
}

bool perf_is_source_line(struct span line)
{
    return !perf_is_number_field(line) && !span_starts(line, " ABI:") &&
           !span_contains(line, " insn: ") && !span_starts(line, " ilen: ") &&
           !span_starts(line, "\t IPC: ") && (span_contains(line, ":") || span_contains(line, "["));
}
