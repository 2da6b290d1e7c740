/* The text of `perf script`. Each event is a sample type, weighed by its period. */
#include "collapse/common/blocks.h"
#include "collapse/formats/perf/parse.h"
#include "collapse/reader.h"
#include "util/limits.h"

/* The first column counts the samples of the chosen event. */
enum { COUNTS_COLUMN };

struct perf {
    struct reading *reading;
    struct perf_style style;
    struct span wanted;     /* The event that the user named, if any. */
    uint64_t wanted_column; /* If none: the one whose samples are counted and charted. */
    VEC(uint64_t) samples_in_column;
};

static uint64_t parse_block(void *worker, const void *shared, struct span block)
{
    const struct perf *perf = shared;
    return perf_parse_block(worker, &perf->style, block);
}

static struct span unit_of(struct span event, bool is_weighed)
{
    struct span family = perf_event_family(event);
    if (!is_weighed)
        return SPAN("samples");
    struct span name = span_take(&family, '/'); /* As in "cpu-clock/freq=99/". */
    bool is_clock = span_is(name, "cpu-clock") || span_is(name, "task-clock");
    return is_clock ? SPAN("nanoseconds") : SPAN("count");
}

static int column_of(struct perf *perf, struct span event, bool is_weighed)
{
    rk_profile *profile = perf->reading->profile;
    struct span name = span_equal(event, perf->wanted) ? event : perf_event_family(event);
    if (!name.size)
        name = SPAN("period");
    int column = reading_column(perf->reading, name, unit_of(event, is_weighed));
    if (perf->wanted.size ? span_equal(name, perf->wanted)
                          : (uint64_t)column == perf->wanted_column)
        profile->weight = column;
    profile_allocated(profile, vec_extend(&perf->samples_in_column, profile->columns.count));
    return column;
}

static void add_sample(struct perf *perf, struct sample sample, int column, struct decimal period)
{
    rk_profile *profile = perf->reading->profile;
    perf->samples_in_column.at[column]++;
    struct decimal values[LIMIT_SAMPLE_TYPES];
    memset(values, 0, (size_t)column * sizeof *values);
    values[0] = WHOLE(column == profile->weight);
    values[column] = period;
    reading_add(perf->reading, &(struct observation){.sample = sample,
                                                     .values = values,
                                                     .value_count = (size_t)column + 1});
}

static rk_status commit_block(void *worker, void *shared)
{
    struct parsed *parsed = &((struct perf_parser *)worker)->parsed;
    struct perf *perf = shared;
    TRY(parsed_resolve(parsed, perf->reading));
    int column = NO_COLUMN;
    for (size_t i = 0; i < parsed->records.count; i++) {
        const struct record *record = &parsed->records.at[i];
        if (i == 0 || record->tag != record[-1].tag)
            column = column_of(perf, symbols_string(&parsed->symbols, record->tag & ~TAG_UNWEIGHED),
                               !(record->tag & TAG_UNWEIGHED));
        if (perf->reading->profile->fault != RK_OK)
            break;
        add_sample(perf, record->sample, column, parsed->values.at[record->first_value]);
    }
    return RK_OK;
}

static void release_worker(void *worker)
{
    perf_parser_free(worker);
}

static void note_unused_events(const struct perf *perf)
{
    rk_profile *profile = perf->reading->profile;
    struct buffer others = {0};
    for (size_t i = COUNTS_COLUMN + 1; i < perf->samples_in_column.count; i++)
        if ((int)i != profile->weight)
            buffer_printf(&others, "%s%s (%ju samples)", others.size ? ", " : "",
                          profile_string(profile, profile->columns.at[i].name).at,
                          (uintmax_t)perf->samples_in_column.at[i]);
    if (profile_allocated(profile, !others.failed) && others.size && profile->weight != NO_COLUMN)
        reading_note(perf->reading, "using the event %s; --sample-type can also choose %s",
                     profile_string(profile, profile_weight_column(profile)->name).at,
                     buffer_text(&others));
    buffer_free(&others);
}

static struct perf_style style_of(const struct reading *reading, struct addr2line *inliner)
{
    return (struct perf_style){
        .naming = {.keeps_addresses = reading->options->keep_call_sites,
                   .shows_addresses = reading_option(reading, "addrs"),
                   .keeps_rust_escapes = reading_option(reading, "raw-rust"),
                   .shows_source_lines = reading_option(reading, "srcline"),
                   .inliner = reading_option(reading, "inline") ? inliner : NULL},
        .shows_pid = reading_option(reading, "pid"),
        .shows_tid = reading_option(reading, "tid"),
        .reader_options = reading->options->reader_options,
        .skips_callers = reading_option(reading, "skip-after"),
    };
}

/* Events arrive one by one, so the choice must be known before the first. */
static void choose_event(struct perf *perf, const char *sample_type)
{
    struct span wanted = sample_type ? span_of(sample_type) : SPAN("samples");
    uint64_t position = COUNTS_COLUMN;
    if (span_is(wanted, "samples") || span_to_unsigned(wanted, &position))
        perf->wanted_column = MAX(position, COUNTS_COLUMN + 1);
    else
        perf->wanted = wanted;
}

static rk_status read_perf(struct reading *reading)
{
    reading->traits.interleaves_types = true;
    static const struct block_format format = {
        .worker_size = sizeof(struct perf_parser),
        .whole_records = perf_whole_samples,
        .parse = parse_block,
        .commit = commit_block,
        .release = release_worker,
    };
    struct addr2line inliner = {.shows_places = reading_option(reading, "context")};
    struct perf perf = {.reading = reading, .style = style_of(reading, &inliner)};
    choose_event(&perf, reading->options->sample_type);
    reading->profile->counts = profile_add_column(reading->profile, SPAN("samples"), SPAN("count"));

    int threads = perf.style.naming.inliner ? 1 : reading->options->threads;
    rk_status status = read_blocks(reading, &format, &perf, threads);
    note_unused_events(&perf);
    if (inliner.is_missing)
        reading_note(reading,
                     "%s cannot be run, so inlined functions are not shown; install binutils",
                     "addr2line");
    profile_allocated(reading->profile, addr2line_close(&inliner));
    vec_free(&perf.samples_in_column);
    return status;
}

static enum bid bid_perf(const struct head *head)
{
    for (struct span rest = head->lines; rest.size;) {
        struct span line = span_take(&rest, '\n');
        struct perf_header header;
        struct perf_frame frame;
        if (!perf_parse_header(line, &header) || (!header.tid.size && !header.event.size))
            continue;
        struct span next = span_trim_left(rest);
        bool is_indented = next.size && next.at > rest.at && next.at[-1] != '\n';
        bool has_chain = perf_parse_frame(span_take(&next, '\n'), &frame) &&
                         (frame.module.size || (is_indented && header.time.size));
        bool has_frame = perf_parse_frame(header.rest, &frame) && frame.module.size;
        if (has_chain ||
            (header.time.size && (has_frame || (header.event.size && header.period.size))))
            return BID_LIKELY;
    }
    return BID_NONE;
}

const struct reader perf_reader = {
    .name = "perf",
    .summary = "Linux perf: the text of `perf script`",
    .options = "addrs context inline pid raw-rust skip-after srcline tid",
    .bid = bid_perf,
    .read = read_perf,
};
