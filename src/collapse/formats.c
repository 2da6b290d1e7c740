/* The table of formats, and the choice among them. */
#include "collapse/reader.h"

#include "util/limits.h"

extern const struct reader rekindle_reader;
extern const struct reader pprof_reader;
extern const struct reader xctrace_reader;
extern const struct reader speedscope_reader;
extern const struct reader cpuprofile_reader;
extern const struct reader trace_event_reader;
extern const struct reader ghc_json_reader;
extern const struct reader ghc_reader;
extern const struct reader instruments_reader;
extern const struct reader instruments_inverted_reader;
extern const struct reader sample_reader;
extern const struct reader vtune_reader;
extern const struct reader vsprof_reader;
extern const struct reader jstack_reader;
extern const struct reader gdb_reader;
extern const struct reader bpftrace_reader;
extern const struct reader stap_reader;
extern const struct reader dtrace_reader;
extern const struct reader perf_reader;
extern const struct reader folded_reader;

static const struct reader *const READERS[] = {
    &rekindle_reader,    &pprof_reader,
    &xctrace_reader,     &speedscope_reader,
    &cpuprofile_reader,  &trace_event_reader,
    &ghc_json_reader,    &ghc_reader,
    &instruments_reader, &instruments_inverted_reader,
    &sample_reader,      &vtune_reader,
    &vsprof_reader,      &jstack_reader,
    &gdb_reader,         &bpftrace_reader,
    &stap_reader,        &dtrace_reader,
    &perf_reader,        &folded_reader,
};

/* Those that any reader knows, since one set of options may serve inputs of many formats. */
static const char *const READER_OPTIONS[] = {
    "addrs",        "as-exported",      "context", "include-tid", "inline",   "inverted",
    "no-detail",    "no-include-tname", "pid",     "raw-frames",  "raw-keys", "raw-rust",
    "shorten-pkgs", "skip-after",       "srcline", "tid"};

/* Files that hold profiles, but that only their own tools can read. */
static const struct {
    const char *magic;
    size_t magic_size;
    const char *advice;
} UNREADABLE[] = {
    {"PERFILE2", 8, "this is perf's binary data; run: perf script -i FILE | rekindle"},
    {"2ELIFREP", 8, "this is perf's binary data; run: perf script -i FILE | rekindle"},
    {"FLR\0", 4,
     "this is a Java Flight Recorder file; with async-profiler's converter, run: jfrconv -o "
     "collapsed FILE out.folded"},
};

enum { FIRST_HEAD_SIZE = 64 * 1024, HEAD_GROWTH = 32, TAR_MAGIC_OFFSET = 257 };

const char *rk_format_name(size_t index)
{
    return index < COUNT_OF(READERS) ? READERS[index]->name : NULL;
}

const char *rk_format_summary(size_t index)
{
    return index < COUNT_OF(READERS) ? READERS[index]->summary : NULL;
}

rk_status check_reader_options(const char *const *options, rk_error *error)
{
    for (; options && *options; options++) {
        struct span value = span_of(*options);
        struct span key = span_take(&value, '=');
        if (key.size && !span_is_any(key, READER_OPTIONS, COUNT_OF(READER_OPTIONS)))
            return fail_with(error, RK_ERROR_ARGUMENT, "no reader has the option '%.*s'",
                             SPAN_QUOTE(key));
    }
    return RK_OK;
}

static rk_status find_reader(const struct reader **reader, const char *name, rk_error *error)
{
    for (size_t i = 0; i < COUNT_OF(READERS); i++) {
        *reader = READERS[i];
        if (strcmp(READERS[i]->name, name) == 0)
            return RK_OK;
    }
    return fail_with(error, RK_ERROR_ARGUMENT,
                     "no format is called '%s'; 'rekindle formats' lists them", name);
}

static rk_status refuse_unreadable(struct span bytes, rk_error *error)
{
    for (size_t i = 0; i < COUNT_OF(UNREADABLE); i++) {
        struct span magic = {UNREADABLE[i].magic, UNREADABLE[i].magic_size};
        if (span_equal(span_head(bytes, magic.size), magic))
            return fail_with(error, RK_ERROR_DATA, "%s", UNREADABLE[i].advice);
    }
    if (span_starts(bytes, "PK\3\4") || span_starts(span_from(bytes, TAR_MAGIC_OFFSET), "ustar"))
        return fail_with(error, RK_ERROR_NOT_PROFILE,
                         "this is an archive; run: rekindle batch FILE -o DIR");
    return RK_OK;
}

static rk_status take_bids(const struct reader **winner, struct head *head, rk_error *error)
{
    struct buffer text = {0};
    bool is_after_cr = false;
    buffer_add(&text, head->bytes);
    unify_line_ends(&text, 0, &is_after_cr);
    if (head->is_whole && !span_ends(buffer_span(&text), "\n"))
        buffer_add_char(&text, '\n');
    head->lines = whole_lines(buffer_span(&text));

    enum bid highest = BID_NONE;
    for (size_t i = 0; i < COUNT_OF(READERS) && highest != BID_CERTAIN; i++) {
        enum bid bid = READERS[i]->bid(head);
        if (bid > highest) {
            highest = bid;
            *winner = READERS[i];
        }
    }
    rk_status status = text.failed ? fail_memory(error) : RK_OK;
    buffer_free(&text);
    return status;
}

rk_status choose_reader(const struct reader **reader, const char *name, struct input *input,
                        rk_error *error)
{
    if (name)
        return find_reader(reader, name, error);
    *reader = NULL;
    struct head head = {0};
    for (size_t size = FIRST_HEAD_SIZE; !head.is_whole && size <= MIB(LIMIT_LINE_MIB);
         size *= HEAD_GROWTH) {
        /* Exactly `size`, so that the choice does not depend on how a pipe delivers. */
        TRY(input_peek(input, size + 1, &head.bytes, error));
        head.is_whole = head.bytes.size <= size;
        head.bytes = span_head(head.bytes, size);
        TRY(refuse_unreadable(head.bytes, error));
        TRY(take_bids(reader, &head, error));
        if (*reader)
            return RK_OK;
    }
    if (!span_trim(head.bytes).size)
        return fail_with(error, RK_ERROR_EMPTY, "it is empty");
    return fail_with(error, RK_ERROR_NOT_PROFILE,
                     "not a profile in any known format; 'rekindle formats' lists them, and --from "
                     "names one");
}
