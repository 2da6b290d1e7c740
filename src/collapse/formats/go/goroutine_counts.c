/* Go's goroutine profile at debug=1: each distinct stack, with how many goroutines have it. The
 * threadcreate profile and a program's own profiles are printed alike. */
#include "collapse/common/dump.h"
#include "collapse/common/native_names.h"
#include "collapse/formats/go/labels.h"

struct counts {
    struct dump dump;
    label_vec labels;
    bool is_in_stack;
    struct decimal count;
    uint64_t missing; /* What the header's total exceeds the stacks so far by. */
};

/* "goroutine profile: total 51" */
static bool parse_header(struct span line, struct span *name, uint64_t *total)
{
    line = span_trim(line);
    *name = span_take_word(&line);
    return span_strip_prefix(&line, "profile: total ") && span_to_unsigned(line, total);
}

static void end_stack(struct counts *counts)
{
    struct reading *reading = counts->dump.reading;
    struct sample sample = dump_take_sample(&counts->dump);
    sample.labels = go_take_labels(reading->profile, &counts->labels);
    if (counts->is_in_stack)
        reading_add(reading, WEIGHED(sample, counts->count));
    counts->is_in_stack = false;
}

static void end_profile(struct counts *counts)
{
    end_stack(counts);
    if (counts->missing)
        reading_skip(counts->dump.reading, "the profile ends %ju short of its stated total",
                     (uintmax_t)counts->missing);
    counts->dump.reading->profile->is_cut_off |= counts->missing > 0;
    counts->missing = 0;
}

/* "0x512958  main.waiter+0x18  /srv/main.go:9", or only the address. */
static void read_frame(struct counts *counts, struct span text)
{
    struct frame_facts frame = {0};
    struct span address = span_take_word(&text);
    if (!parse_address(address, &frame.address))
        return;
    frame.is_unsymbolized = !text.size;
    frame.name = text.size ? name_without_offset(span_take_word(&text)) : address;
    parse_source_place(text, &frame);
    if (frame.address)
        dump_push(&counts->dump, &frame);
}

static void name_column(struct reading *reading, struct span profile_name)
{
    rk_profile *profile = reading->profile;
    profile->columns.at[DUMP_SAMPLES_COLUMN].name = symbols_add_string(
        &profile->symbols, span_is(profile_name, "goroutine") ? SPAN("goroutines") : profile_name);
}

static void read_line(struct counts *counts, struct span text)
{
    struct reading *reading = counts->dump.reading;
    struct span rest = text;
    struct span first = span_take_word(&rest);
    uint64_t number = 0;
    if (span_is(first, "#") && counts->is_in_stack) {
        if (span_strip_prefix(&rest, "labels:"))
            go_parse_labels(reading->profile, &counts->labels, rest);
        else
            read_frame(counts, rest);
    } else if (span_starts(rest, "@") && span_to_unsigned(first, &number) && number <= INT64_MAX) {
        end_stack(counts);
        counts->is_in_stack = true;
        counts->count = WHOLE(number);
        counts->missing -= MIN(number, counts->missing);
    } else if (parse_header(text, &first, &number)) {
        end_profile(counts);
        name_column(reading, first);
        counts->missing = number;
    } else if (!text.size) {
        end_stack(counts);
    }
}

static rk_status read_goroutine_counts(struct reading *reading)
{
    struct counts counts = {.dump = dump_begin(reading)};
    for (struct span line; reading_next_line(reading, &line);)
        read_line(&counts, span_trim(line));
    end_profile(&counts);
    vec_free(&counts.labels);
    return dump_end(&counts.dump);
}

static bool is_header(struct span line)
{
    struct span name;
    uint64_t total = 0;
    return parse_header(line, &name, &total);
}

static enum bid bid_goroutine_counts(const struct head *head)
{
    return head_has_header(head, is_header) ? BID_CERTAIN : BID_NONE;
}

const struct reader goroutine_counts_reader = {
    .name = "goroutine-counts",
    .summary = "Go's goroutine profile at debug=1",
    .bid = bid_goroutine_counts,
    .read = read_goroutine_counts,
};
