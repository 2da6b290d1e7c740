#include "collapse/formats/perf/parse.h"

#include "collapse/common/native_names.h"
#include "util/utf8.h"

void perf_parser_free(struct perf_parser *parser)
{
    parsed_free(&parser->parsed);
    vec_free(&parser->origins);
    frame_cache_free(&parser->caches[0]);
    frame_cache_free(&parser->caches[1]);
    buffer_free(&parser->name);
}

/* Frames are led by a tab. Where an editor has made it spaces, a frame still has no id. The line
 * that -F +insnlen puts below them has the form of a header. */
static bool parse_header(struct span line, struct perf_header *header)
{
    if (span_starts(line, "\t") || span_starts(line, " ilen: ") || !perf_parse_header(line, header))
        return false;
    return header->time.size || header->event.size || !is_blank(line.at[0]);
}

static location_id process_location(struct perf_parser *parser)
{
    const struct perf_header *header = &parser->header;
    struct buffer *name = &parser->name;
    buffer_clear(name);
    buffer_add(name, header->comm.size ? header->comm : SPAN("[unnamed]"));
    buffer_replace(name, 0, ' ', '_');
    buffer_replace(name, 0, ';', ':');
    if (parser->style->shows_pid || parser->style->shows_tid) {
        buffer_add_char(name, '-');
        buffer_add(name, header->pid.size ? header->pid : SPAN("?"));
    }
    if (parser->style->shows_tid) {
        buffer_add_char(name, '/');
        buffer_add(name, header->tid.size ? header->tid : SPAN("?"));
    }
    parser->parsed.failed |= name->failed;
    return symbols_add_named(&parser->parsed.symbols, buffer_span(name));
}

/* Where other text can stand, a first word in hex is not enough to make a frame. */
static bool push_frames(struct perf_parser *parser, struct span line, bool may_be_other_text)
{
    struct perf_frame frame;
    const struct line_frames *frames = frame_cache_push_known(parser->cache, line, &parser->parsed);
    if (!frames && perf_parse_frame(line, &frame) &&
        (frame.module.size || frame.offset.size || !may_be_other_text))
        frames = frame_cache_push_new(parser->cache, line, &frame, &parser->style->naming,
                                      &parser->parsed);
    if (frames) {
        parser->ends_in_marker = frames->is_cut_marker;
        parser->frame_line = parser->line;
    }
    return frames;
}

static bool is_skip_after_name(const struct perf_style *style, struct span name)
{
    for (const char *const *option = style->reader_options; *option; option++) {
        struct span wanted = span_of(*option);
        if (span_strip_prefix(&wanted, "skip-after=") &&
            span_equal(name_without_arguments(wanted), name))
            return true;
    }
    return false;
}

/* Drops the callers of the named frame nearest the leaf, and says whether there was one. */
static bool skip_callers(struct perf_parser *parser)
{
    id_vec *frames = &parser->parsed.frames;
    for (size_t i = parser->first_frame; i < frames->count; i++) {
        struct span name = symbols_name(&parser->parsed.symbols, frames->at[i]);
        if (is_skip_after_name(parser->style, name)) {
            frames->count = i + 1;
            return true;
        }
    }
    return false;
}

static int64_t id_of(struct span text)
{
    uint64_t id = 0;
    return span_to_unsigned(text, &id) && id <= INT64_MAX - 1 ? (int64_t)id : NO_ID;
}

static struct perf_origin origin_of(const struct perf_header *header)
{
    uint64_t time = 0;
    return (struct perf_origin){.time = perf_parse_time(header->time, &time) ? time : NO_TIME,
                                .pid = id_of(header->pid),
                                .tid = id_of(header->tid),
                                .cpu = id_of(header->cpu),
                                .comm = header->comm};
}

static void end_sample(struct perf_parser *parser)
{
    struct parsed *parsed = &parser->parsed;
    const struct perf_header *header = &parser->header;
    if (!parser->is_in_sample)
        return;
    parser->is_in_sample = false;
    struct decimal period = WHOLE(1);
    if (header->period.size && decimal_parse(header->period, &period)) {
        damage_add(&parsed->damage, parser->line, "the period '%.*s' is too large",
                   SPAN_QUOTE(header->period));
        parsed->frames.count = parser->first_frame;
        return;
    }
    if (parsed->frames.count == parser->first_frame)
        push_frames(parser, header->rest, true);

    struct record record = {.tag = symbols_add_string(&parsed->symbols, header->event)};
    record.tag |= header->period.size ? 0 : TAG_UNWEIGHED;
    if (!parser->style->skips_callers || !skip_callers(parser)) {
        parsed_push_frame(parsed, process_location(parser));
        record.sample = (struct sample){.context = 1, .is_truncated = parser->ends_in_marker};
    }
    parsed_add_record(parsed, record, LEAF_FIRST, &period, 1);
    parsed->failed |= !vec_push(&parser->origins, origin_of(header));
}

static void begin_sample(struct perf_parser *parser, const struct perf_header *header)
{
    bool is_java = span_starts(header->comm, "java");
    parser->is_in_sample = !perf_is_record(header->event);
    parser->header = *header;
    parser->cache = &parser->caches[is_java];
    parser->cache->is_java = is_java;
    parser->first_frame = parser->parsed.frames.count;
    parser->ends_in_marker = false;
}

/* Adds ":file.c:12" to the last frame. Without debug data perf prints "module[address]". */
static void add_source_line(struct perf_parser *parser, struct span source)
{
    struct parsed *parsed = &parser->parsed;
    if (parsed->frames.count == parser->first_frame || parser->line != parser->frame_line + 1)
        return;
    struct span function = symbols_name(&parsed->symbols, vec_last(&parsed->frames));
    if (span_is(function, "[unknown]"))
        return;
    buffer_clear(&parser->name);
    buffer_add(&parser->name, function);
    buffer_add_char(&parser->name, ':');
    for (source = span_trim(source); source.size; span_take(&source, ']'))
        buffer_add(&parser->name, span_take(&source, '['));
    parsed->failed |= parser->name.failed;
    vec_last(&parsed->frames) =
        symbols_rename(&parsed->symbols, vec_last(&parsed->frames), buffer_span(&parser->name));
}

/* What perf prints between samples: blank lines, comments, and what -F +srccode or
 * --show-round-events ask for. */
static bool is_between_samples(struct span line)
{
    return !span_trim(line).size || line.at[0] == '#' || line.at[0] == '|' || perf_is_record(line);
}

static void parse_line(struct perf_parser *parser, struct span line)
{
    /* Nearly every line is a frame, so that comes first. */
    if (parser->is_in_sample && span_starts(line, "\t") && push_frames(parser, line, false))
        return;
    span_strip_prefix(&line, UTF8_BOM);
    struct perf_header header;
    if (parse_header(line, &header)) {
        end_sample(parser);
        begin_sample(parser, &header);
    } else if (is_between_samples(line)) {
        end_sample(parser);
    } else if (parser->is_in_sample && push_frames(parser, line, !is_blank(line.at[0]))) {
        return;
    } else if (parser->is_in_sample && is_blank(line.at[0])) {
        if (parser->style->naming.shows_source_lines)
            add_source_line(parser, line);
    } else {
        damage_add(&parser->parsed.damage, parser->line, "'%.*s' belongs to no sample",
                   SPAN_QUOTE(span_trim(line)));
    }
}

uint64_t perf_parse_block(struct perf_parser *parser, const struct perf_style *style,
                          struct span block)
{
    parsed_clear(&parser->parsed);
    parser->origins.count = 0;
    parser->style = style;
    parser->line = 0;
    while (block.size) {
        parser->line++;
        parse_line(parser, span_take(&block, '\n'));
    }
    end_sample(parser);
    return parser->line;
}

size_t perf_whole_samples(struct span lines)
{
    /* The last sample may go on in the next block, so the cut is before its header. */
    struct perf_header header;
    while (lines.size) {
        struct span earlier = whole_lines(span_head(lines, lines.size - 1));
        if (parse_header(span_from(lines, earlier.size), &header))
            return earlier.size;
        lines = earlier;
    }
    return 0;
}
