/* The text of `go tool pprof -raw`. Samples come before the locations that they are made of, so
 * their lines are held until the end. */
#include "collapse/common/scan.h"
#include "collapse/formats/go/labels.h"
#include "collapse/formats/go/raw_locations.h"
#include "util/limits.h"

enum section { HEADER, SAMPLE_TYPES, SAMPLES, LOCATIONS, MAPPINGS };

struct raw {
    struct reading *reading;
    enum section section;
    struct buffer samples;
    uint64_t line_before_samples;
    struct raw_locations locations;
    label_vec labels;
};

static void read_header_line(rk_profile *profile, struct span text)
{
    struct provenance *about = &profile->provenance;
    uint64_t period = 0;
    if (span_strip_prefix(&text, "PeriodType: ")) {
        about->period_type = symbols_add_string(&profile->symbols, span_take_word(&text));
        about->period_unit = symbols_add_string(&profile->symbols, text);
    } else if (span_strip_prefix(&text, "Period: ") && span_to_unsigned(text, &period)) {
        about->period = (int64_t)MIN(period, INT64_MAX);
    } else if (span_strip_prefix(&text, "Comment: ")) {
        profile_allocated(profile,
                          vec_push(&about->comments, symbols_add_string(&profile->symbols, text)));
    }
}

/* "samples/count cpu/nanoseconds[dflt]". As in pprof, the default is otherwise the last. */
static void read_sample_types(rk_profile *profile, struct span text)
{
    int marked = NO_COLUMN;
    while (text.size) {
        struct span unit = span_take_word(&text);
        bool is_marked = span_strip_suffix(&unit, "[dflt]");
        struct span name = span_take(&unit, '/');
        profile->weight = profile_add_column(profile, name, unit);
        marked = is_marked ? profile->weight : marked;
        if (span_is(name, "samples") && span_is(unit, "count"))
            profile->counts = profile->weight;
    }
    if (marked != NO_COLUMN)
        profile->weight = marked;
}

static void read_line(struct raw *raw, struct span text)
{
    rk_profile *profile = raw->reading->profile;
    if (raw->section == HEADER) {
        raw->section = span_is(text, "Samples:") ? SAMPLE_TYPES : HEADER;
        read_header_line(profile, text);
    } else if (raw->section == SAMPLE_TYPES) {
        read_sample_types(profile, text);
        raw->line_before_samples = raw->reading->line;
        raw->section = SAMPLES;
    } else if (span_is(text, "Locations") || span_is(text, "Mappings")) {
        raw->section = span_is(text, "Locations") ? LOCATIONS : MAPPINGS;
    } else if (raw->section == SAMPLES) {
        buffer_add(&raw->samples, text);
        buffer_add_char(&raw->samples, '\n');
        if (profile_allocated(profile, !raw->samples.failed) &&
            raw->samples.size > MIB(LIMIT_WHOLE_INPUT_MIB))
            profile_fault(profile, RK_ERROR_LIMIT,
                          "its samples are larger than the limit of 1024 MiB");
    } else if (text.size &&
               !(raw->section == LOCATIONS ? raw_read_location(&raw->locations, text)
                                           : raw_read_mapping(&raw->locations, text))) {
        reading_skip(raw->reading, "'%.*s' is not a location or a mapping", SPAN_QUOTE(text));
    }
}

static bool is_label_line(struct span text)
{
    return span_ends(text, "]") && span_contains(text, ":[");
}

/* "shift:[night] bytes:[512] wait:[5 ms]". Text that looks like a number is taken for one. */
static void read_labels(struct raw *raw, struct span text)
{
    rk_profile *profile = raw->reading->profile;
    while (is_label_line(text)) {
        struct span key = span_head(text, span_find(text, ":["));
        text = span_from(text, key.size + strlen(":["));
        struct span value = span_head(text, MIN(span_find(text, "] "), text.size - 1));
        text = span_trim_left(span_from(text, value.size + 1));

        struct span unit = value;
        uint64_t number = 0;
        if (span_to_unsigned(span_take_word(&unit), &number) && number <= INT64_MAX &&
            (!unit.size || span_all(unit, is_letter)))
            go_add_label(profile, &raw->labels, key,
                         (struct label){.number = (int64_t)number,
                                        .is_number = true,
                                        .unit = symbols_add_string(&profile->symbols, unit)});
        else
            go_add_text_label(profile, &raw->labels, key, value);
    }
}

/* "2  20000000: 6 2 3". Pushes the frames. Returns NULL, or what is wrong. */
static const char *parse_sample(struct raw *raw, struct span text, struct decimal *values)
{
    if (!span_contains(text, ":"))
        return "is not a sample";
    struct span numbers = span_take(&text, ':');
    for (size_t i = 0; i < raw->reading->profile->columns.count; i++)
        if (decimal_parse(span_take_word(&numbers), &values[i]))
            return "lacks a value for a sample type";
    if (numbers.size)
        return "has more values than there are sample types";
    for (text = span_trim(text); text.size && raw->reading->profile->fault == RK_OK;) {
        uint64_t id = 0;
        if (!span_to_unsigned(span_take_word(&text), &id) ||
            !raw_push_location(&raw->locations, id))
            return "has a location that is not defined";
    }
    return NULL;
}

static void add_samples(struct raw *raw)
{
    struct reading *reading = raw->reading;
    reading->line = raw->line_before_samples;
    for (struct span rest = buffer_span(&raw->samples);
         rest.size && reading->profile->fault == RK_OK;) {
        struct decimal values[LIMIT_SAMPLE_TYPES];
        struct span text = span_take(&rest, '\n');
        reading->line++;
        const char *fault = parse_sample(raw, text, values);
        if (fault && text.size)
            reading_skip(reading, "'%.*s' %s", SPAN_QUOTE(text), fault);
        for (struct span next = rest; is_label_line(text = span_take(&next, '\n')); rest = next) {
            read_labels(raw, text);
            reading->line++;
        }
        struct observation observation = {.values = values,
                                          .value_count = reading->profile->columns.count};
        observation.sample.stack = reading_take_stack(reading, LEAF_FIRST);
        observation.sample.labels = go_take_labels(reading->profile, &raw->labels);
        if (!fault)
            reading_add(reading, &observation);
    }
}

static rk_status read_pprof_raw(struct reading *reading)
{
    rk_profile *profile = reading->profile;
    struct raw raw = {.reading = reading, .locations = {.reading = reading}};
    for (struct span line; reading_next_line(reading, &line);)
        read_line(&raw, span_trim(line));
    if (raw.section == LOCATIONS)
        reading_skip(reading, "%s",
                     "it ends before its mappings, so its last location may not be whole");
    profile->is_cut_off = raw.section != MAPPINGS;
    add_samples(&raw);
    buffer_free(&raw.samples);
    raw_locations_free(&raw.locations);
    vec_free(&raw.labels);
    TRY(reading_status(reading));
    if (profile->counts != NO_COLUMN && profile->columns.at[profile->counts].has_negatives)
        profile->counts = NO_COLUMN;
    return RK_OK;
}

static bool is_period(struct span line)
{
    return span_starts(line, "Period: ") || span_starts(line, "PeriodType: ");
}

static bool is_samples_title(struct span line)
{
    return span_is(span_trim(line), "Samples:");
}

static enum bid bid_pprof_raw(const struct head *head)
{
    bool fits = head_has_header(head, is_samples_title) &&
                (head_has_header(head, is_period) || span_contains(head->lines, "\nLocations\n"));
    return fits ? BID_CERTAIN : BID_NONE;
}

const struct reader pprof_raw_reader = {
    .name = "pprof-raw",
    .summary = "The text of go tool pprof -raw",
    .bid = bid_pprof_raw,
    .read = read_pprof_raw,
};
