#include "collapse/dump.h"

#include "collapse/native_names.h"

struct dump dump_begin(struct reading *reading)
{
    reading->profile->counts = profile_add_column(reading->profile, SPAN("samples"), SPAN("count"));
    return (struct dump){.reading = reading,
                         .keeps_rust_escapes = reading_option(reading, "raw-rust")};
}

rk_status dump_end(struct dump *dump)
{
    rk_profile *profile = dump->reading->profile;
    profile_allocated(profile, !dump->root.failed && !dump->name.failed);
    buffer_free(&dump->root);
    buffer_free(&dump->name);
    TRY(reading_status(dump->reading));
    if (profile->columns.at[DUMP_SAMPLES_COLUMN].scale > 0)
        profile->counts = NO_COLUMN;
    return RK_OK;
}

static string_id add_name(struct dump *dump, const struct dump_frame *frame)
{
    struct buffer *name = &dump->name;
    buffer_clear(name);
    if (dump->keeps_rust_escapes)
        buffer_add(name, frame->name);
    else
        buffer_add_rust_decoded(name, span_trim_right(frame->name));
    if (frame->has_inlined_suffix)
        buffer_add_text(name, "_[i]");
    buffer_replace(name, 0, ';', ':');
    return symbols_add_string(&dump->reading->profile->symbols,
                              name->size ? buffer_span(name) : SPAN("[unknown]"));
}

location_id dump_location(struct dump *dump, const struct dump_frame *frame)
{
    struct symbols *symbols = &dump->reading->profile->symbols;
    struct function function = {.name = add_name(dump, frame), .kind = frame->kind};
    function.module = symbols_add_string(symbols, frame->module);
    function.file = symbols_add_string(symbols, frame->file);
    struct location location = {.function = symbols_add_function(symbols, function),
                                .is_inlined = frame->is_inlined};
    if (dump->reading->options->keep_call_sites) {
        location.address = frame->address;
        location.line = (int64_t)MIN(frame->line, INT64_MAX);
    }
    return symbols_add_location(symbols, location);
}

void dump_push(struct dump *dump, const struct dump_frame *frame)
{
    reading_push(dump->reading, dump_location(dump, frame));
}

void dump_add_key(struct dump *dump, struct span key)
{
    if (key.size && dump->root.size)
        buffer_add_text(&dump->root, ", ");
    buffer_add(&dump->root, key);
}

void dump_discard(struct dump *dump)
{
    dump->reading->frames.count = 0;
    dump->is_cut = false;
    buffer_clear(&dump->root);
}

struct sample dump_take_sample(struct dump *dump)
{
    struct sample sample = {.context = dump->root.size > 0, .is_cut = dump->is_cut};
    if (dump->is_cut)
        reading_push_name(dump->reading, SPAN(TRUNCATED_NAME));
    if (dump->root.size) {
        buffer_replace(&dump->root, 0, ';', ':');
        reading_push_name(dump->reading, buffer_span(&dump->root));
    }
    sample.stack = reading_take_stack(dump->reading, LEAF_FIRST);
    dump_discard(dump);
    return sample;
}

bool dump_parse_count(struct dump *dump, struct span text, struct decimal *count)
{
    const char *fault = decimal_parse(text, count);
    if (!fault && count->digits < 0)
        fault = "is negative";
    if (fault) {
        reading_skip(dump->reading, "the count '%.*s' %s", SPAN_QUOTE(text), fault);
        dump_discard(dump);
    }
    return !fault;
}

void dump_add_counted(struct dump *dump, struct span count)
{
    struct decimal value;
    if (dump_parse_count(dump, count, &value))
        reading_add(dump->reading, dump_take_sample(dump), value);
}

void dump_skip_uncounted(struct dump *dump)
{
    reading_skip(dump->reading, "a stack ends without its count");
    dump_discard(dump);
}

static bool is_part_of_count(char c)
{
    return is_digit(c) || c == '.' || c == ',' || c == '\'' || c == 'e' || c == 'E' || c == '+';
}

bool looks_like_count(struct span text)
{
    span_strip_prefix(&text, "-");
    return span_all(text, is_part_of_count) && is_digit(text.at[0]);
}

bool parse_address(struct span text, uint64_t *address)
{
    return span_strip_prefix(&text, "0x") && span_to_hex(text, address);
}

bool parse_source_place(struct span text, struct dump_frame *frame)
{
    size_t colon = span_find_last(text, ":");
    if (colon == SPAN_NOT_FOUND || !span_to_unsigned(span_from(text, colon + 1), &frame->line))
        return false;
    frame->file = span_head(text, colon);
    return true;
}

size_t indent_of(struct span line)
{
    return line.size - span_trim_left(line).size;
}

struct span text_part_of(struct span bytes)
{
    const char *nul = bytes.size ? memchr(bytes.at, '\0', bytes.size) : NULL;
    return nul ? span_between(bytes.at, nul) : bytes;
}

struct span take_filled_line(struct span *rest)
{
    *rest = span_trim_left(*rest);
    return span_trim_right(span_take(rest, '\n'));
}
