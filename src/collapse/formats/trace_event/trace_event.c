/* Chrome's trace events, as Chrome, Node.js, clang and many other tools write them.
 *
 * Calls on threads, async spans and samples can all describe the same time. So each is a sample
 * type of its own, on the one clock. */
#include "collapse/common/json_head.h"
#include "collapse/common/scan.h"
#include "collapse/formats/trace_event/sampled.h"
#include "collapse/formats/trace_event/spans.h"

/* The default is the first that the trace has. */
enum source { SOURCE_CALLS, SOURCE_ASYNC, SOURCE_SAMPLES, SOURCE_COUNT };

static const struct {
    const char *sample_type;
    const char *description;
} SOURCES[] = {
    [SOURCE_CALLS] = {"time", "the calls on threads"},
    [SOURCE_ASYNC] = {"async", "the async spans"},
    [SOURCE_SAMPLES] = {V8_COUNT_TYPE, "the sampled stacks"},
};

struct trace {
    struct reading *reading;
    struct event event;
    struct threads threads;
    struct spans spans;
    struct sampled sampled;
    int64_t last_time;
    size_t timeless_events;
    int64_t wall_time_of_zero; /* In nanoseconds from 1970, or 0 if the trace does not say. */
};

static thread_id thread_of_event(struct trace *trace)
{
    return threads_add(&trace->threads, event_field(&trace->event, EVENT_PID),
                       event_field(&trace->event, EVENT_TID));
}

static void add_metadata(struct trace *trace)
{
    struct span name = event_field(&trace->event, EVENT_NAME_ARGUMENT);
    if (event_field_is(&trace->event, EVENT_NAME, "thread_name"))
        threads_name_thread(&trace->threads, thread_of_event(trace), name);
    else if (event_field_is(&trace->event, EVENT_NAME, "process_name"))
        threads_name_process(&trace->threads, thread_of_event(trace), name);
}

static void add_event(struct trace *trace)
{
    struct event *event = &trace->event;
    struct span phase = event_field(event, EVENT_PHASE);
    if (span_is(phase, "M")) {
        add_metadata(trace);
        return;
    }
    int64_t time = microseconds_parse(event_field(event, EVENT_TIME));
    trace->last_time = MAX(trace->last_time, time);
    if (phase.size != 1)
        reading_skip(trace->reading, "event %ju has no one-letter 'ph'", (uintmax_t)event->number);
    else if (is_profile_chunk(event))
        sampled_add_chunk(&trace->sampled, event, thread_of_event(trace));
    else if (span_is(phase, "P") && event_field(event, EVENT_STACK_FRAME).size)
        sampled_add_frame_sample(&trace->sampled, event, thread_of_event(trace));
    else if (!is_span_phase(phase.at[0]))
        trace->timeless_events++;
    else if (time == NO_TIME)
        reading_skip(trace->reading, "the 'ts' of event %ju, '%.*s', is not a time in microseconds",
                     (uintmax_t)event->number, SPAN_QUOTE(event_field(event, EVENT_TIME)));
    else
        spans_add(&trace->spans, event, thread_of_event(trace), time);
}

/* Tracers that put a comma after each event end the array with an empty one. */
static void read_events(struct json *json, struct trace *trace)
{
    for (size_t events = json_array(json); json_next(json, events);)
        if (event_read(&trace->event, json) && !trace->event.is_empty)
            add_event(trace);
}

static void read_samples(struct json *json, struct trace *trace)
{
    for (size_t samples = json_array(json); json_next(json, samples);)
        if (event_read(&trace->event, json) && !trace->event.is_empty)
            sampled_add_frame_sample(&trace->sampled, &trace->event, thread_of_event(trace));
}

static void read_metadata(struct json *json)
{
    for (size_t metadata = json_object(json); json_next(json, metadata);)
        if (json_key_is(json, "startTime"))
            json->reading->profile->provenance.time_nanos = parse_utc_time(json->text);
}

static void read_document(struct json *json, void *context)
{
    struct trace *trace = context;
    if (json_array(json)) {
        read_events(json, trace);
        return;
    }
    for (size_t document = json_object(json); json_next(json, document);) {
        if (json_key_is(json, "traceEvents"))
            read_events(json, trace);
        else if (json_key_is(json, "stackFrames"))
            sampled_read_frames(&trace->sampled, json);
        else if (json_key_is(json, "samples"))
            read_samples(json, trace);
        else if (json_key_is(json, "metadata")) /* From DevTools. */
            read_metadata(json);
        else if (json_key_is(json, "beginningOfTime")) /* From clang. */
            trace->wall_time_of_zero = microseconds_parse(json->text);
        else if (json_key_is(json, "baseTimeNanoseconds")) /* From PyTorch. */
            trace->wall_time_of_zero = json_integer(json, 0);
    }
}

static bool has_source(const struct trace *trace, enum source source)
{
    if (source == SOURCE_SAMPLES)
        return trace->sampled.has_v8_samples || trace->sampled.frame_samples.count;
    return (source == SOURCE_CALLS ? trace->spans.on_threads : trace->spans.async).calls.count;
}

static enum source choose_source(const struct trace *trace)
{
    const char *option = trace->reading->options->sample_type;
    const char *wanted = option && strcmp(option, V8_TIME_TYPE) == 0 ? V8_COUNT_TYPE : option;
    for (enum source source = 0; wanted && source < SOURCE_COUNT; source++)
        if (has_source(trace, source) && strcmp(wanted, SOURCES[source].sample_type) == 0)
            return source;
    for (enum source source = 0; source < SOURCE_COUNT; source++)
        if (has_source(trace, source))
            return source;
    return SOURCE_CALLS;
}

/* The threads that have calls of one sample type. */
struct callers {
    const struct threads *threads;
    struct thread_variety variety;
};

static struct call_thread describe_thread(const void *source, uint32_t thread)
{
    const struct callers *callers = source;
    return threads_describe(callers->threads, &callers->variety, thread);
}

static void note_calls(const struct trace *trace, const struct span_set *set)
{
    if (set->unfinished)
        reading_note(trace->reading,
                     "calls that never end run to the end of their caller, or of the trace (%zu)",
                     set->unfinished);
    if (trace->spans.is_from_py_spy)
        reading_note(trace->reading, "%s",
                     "py-spy ends a call only when it next samples that thread, so a thread seems "
                     "to stay in its last function after it ends, and while it waits unless it "
                     "was recorded with --idle");
}

static void add_spans(struct trace *trace, enum source source, bool is_chosen)
{
    struct reading *reading = trace->reading;
    struct span_set *set = source == SOURCE_CALLS ? &trace->spans.on_threads : &trace->spans.async;
    struct callers callers = {.threads = &trace->threads};
    struct call_lanes lanes = {
        .reading = reading,
        .clock = {.column = profile_add_column(
                      reading->profile, span_of(SOURCES[source].sample_type), SPAN("microseconds")),
                  .scale = MICROSECOND_SCALE,
                  .timing = trace->spans.is_from_py_spy ? TIMING_SPAN : TIMING_CALLS},
        .rounding = MICROSECOND,
        .is_concurrent = source == SOURCE_ASYNC,
        .describe_thread = describe_thread,
        .source = &callers,
    };
    call_lanes_arrange(&lanes, &set->calls);
    for (size_t i = 0; i < set->calls.count; i++)
        threads_include(&trace->threads, &callers.variety, set->calls.at[i].thread);
    call_lanes_add(&lanes, &set->calls);
    if (is_chosen) {
        call_lanes_note(&lanes);
        note_calls(trace, set);
    }
}

static void add_source(struct trace *trace, enum source source, bool is_chosen)
{
    if (source != SOURCE_SAMPLES) {
        add_spans(trace, source, is_chosen);
        return;
    }
    struct v8_output output = {.reading = trace->reading,
                               .time_column = v8_add_columns(trace->reading->profile)};
    sampled_finish(&trace->sampled, &trace->threads, &output);
    if (is_chosen)
        v8_choose(&output);
    v8_output_free(&output);
}

static void note_other_sources(const struct trace *trace, enum source chosen)
{
    struct buffer others = {0};
    for (enum source source = 0; source < SOURCE_COUNT; source++) {
        bool is_timed = source == SOURCE_SAMPLES && trace->sampled.has_v8_samples;
        if (source != chosen && has_source(trace, source))
            buffer_printf(&others, "%s%s%s (%s)", others.size ? ", " : "",
                          is_timed ? V8_TIME_TYPE " or " : "", SOURCES[source].sample_type,
                          SOURCES[source].description);
    }
    if (profile_allocated(trace->reading->profile, !others.failed) && others.size)
        reading_note(trace->reading, "using %s; --sample-type can also choose %s",
                     SOURCES[chosen].description, buffer_text(&others));
    buffer_free(&others);
}

static void note_unused_events(const struct trace *trace)
{
    const struct {
        size_t count;
        const char *description;
    } kinds[] = {
        {trace->timeless_events, "events that have no duration"},
        {trace->spans.on_threads.stray_ends + trace->spans.async.stray_ends,
         "ends that have no beginning"},
        {trace->spans.totals, "clang's totals, which repeat other events"},
    };
    struct buffer list = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].count)
            buffer_printf(&list, "%s%s (%zu)", list.size ? " and " : "", kinds[i].description,
                          kinds[i].count);
    if (profile_allocated(trace->reading->profile, !list.failed) && list.size)
        reading_note(trace->reading, "left out %s", buffer_text(&list));
    buffer_free(&list);
}

static void set_wall_time(const struct trace *trace)
{
    rk_profile *profile = trace->reading->profile;
    if (trace->wall_time_of_zero > 0 && trace->wall_time_of_zero <= LATEST_TIME)
        profile->provenance.time_nanos = trace->wall_time_of_zero + profile->timeline.extent.start;
}

/* The chosen source comes first, so that it has the default column and the first lanes. */
static void add_sources(struct trace *trace)
{
    spans_finish(&trace->spans, trace->last_time);
    enum source chosen = choose_source(trace);
    note_other_sources(trace, chosen);
    note_unused_events(trace);
    add_source(trace, chosen, true);
    for (enum source source = 0; source < SOURCE_COUNT; source++)
        if (source != chosen && has_source(trace, source))
            add_source(trace, source, false);
    set_wall_time(trace);
}

static rk_status read_trace(struct reading *reading)
{
    reading->traits.interleaves_types = true;
    struct trace trace = {
        .reading = reading,
        .threads = {.profile = reading->profile},
        .spans = {.reading = reading, .shows_details = !reading_option(reading, "no-detail")},
        .sampled = {.frames = {.reading = reading}},
        .last_time = NO_TIME,
    };
    rk_status status = json_read(reading, read_document, &trace);
    if (status == RK_OK)
        add_sources(&trace);
    event_free(&trace.event);
    threads_free(&trace.threads);
    spans_free(&trace.spans);
    sampled_free(&trace.sampled);
    return status == RK_OK ? reading_status(reading) : status;
}

static enum bid bid_trace(const struct head *head)
{
    struct span text = head->bytes;
    if (json_has_key(text, 1, "traceEvents") ||
        (json_has_key(text, 1, "stackFrames") && json_has_key(text, 3, "sf")))
        return BID_CERTAIN;
    bool is_array = span_starts(span_from(text, json_start(text)), "[");
    bool has_event = is_array && json_has_key(text, 2, "ph") &&
                     (json_has_key(text, 2, "ts") || json_has_key(text, 2, "pid"));
    return has_event ? BID_LIKELY : BID_NONE;
}

const struct reader trace_event_reader = {
    .name = "trace-event",
    .summary = "Chrome trace events, from DevTools, Node.js or clang -ftime-trace",
    .options = "no-detail",
    .bid = bid_trace,
    .read = read_trace,
};
