#include "collapse/formats/trace_event/spans.h"

static void free_set(struct span_set *set)
{
    vec_free(&set->calls);
    vec_free(&set->marks);
}

void spans_free(struct spans *spans)
{
    free_set(&spans->on_threads);
    free_set(&spans->async);
    intern_free(&spans->async_keys);
    buffer_free(&spans->scratch);
}

bool is_span_phase(char phase)
{
    return phase && strchr("XBEbeSF", phase);
}

static location_id location_of(struct spans *spans, const struct event *event)
{
    struct span name = event_field(event, EVENT_NAME);
    struct span detail = span_trim(event_field(event, EVENT_DETAIL_ARGUMENT));
    buffer_clear(&spans->scratch);
    buffer_add(&spans->scratch, name.size ? name : SPAN("[unnamed]"));
    if (spans->shows_details && detail.size) {
        buffer_add_char(&spans->scratch, ' ');
        buffer_add(&spans->scratch, detail);
    }
    struct symbols *symbols = &spans->reading->profile->symbols;
    struct frame_facts frame = {.file = event_field(event, EVENT_FILE)};
    /* Without a line, the file could as well be one that the call works on. */
    if (!span_to_unsigned(event_field(event, EVENT_LINE), &frame.line) && !spans->is_from_py_spy)
        return symbols_add_named(symbols, buffer_span(&spans->scratch));
    return reading_location(spans->reading,
                            symbols_add_string(symbols, buffer_span(&spans->scratch)), &frame);
}

static void add_call(struct spans *spans, struct call call)
{
    profile_allocated(spans->reading->profile, vec_push(&spans->on_threads.calls, call));
}

/* With no duration, or -1, it was still running when the trace stopped. */
static void add_complete(struct spans *spans, const struct event *event, struct call call)
{
    struct span duration = event_field(event, EVENT_DURATION);
    bool is_finished = duration.size && !span_is(duration, "-1");
    if (is_finished)
        call.end = time_after(call.start, microseconds_parse(duration));
    if (span_starts(event_field(event, EVENT_NAME), "Total ") &&
        event_field(event, EVENT_MEAN_ARGUMENT).size)
        spans->totals++;
    else if (is_finished && call.end < call.start)
        reading_skip(spans->reading, "the 'dur' of event %ju, '%.*s', is not a duration",
                     (uintmax_t)event->number, SPAN_QUOTE(duration));
    else
        add_call(spans, call);
}

static void add_mark(struct spans *spans, const struct event *event, struct mark mark)
{
    rk_profile *profile = spans->reading->profile;
    mark.name = symbols_add_string(&profile->symbols, event_field(event, EVENT_NAME));
    profile_allocated(profile, vec_push(&spans->on_threads.marks, mark));
}

/* From version 19 clang writes an included file as an async span, though it is work on the thread.
 * All have one id, and each end comes straight after its beginning. */
static void add_source(struct spans *spans, struct call call, bool is_end)
{
    struct call *source = &spans->source;
    bool closes = is_end && source->location && source->start <= call.start;
    if (closes)
        source->end = call.start;
    if (source->location)
        add_call(spans, *source);
    spans->on_threads.stray_ends += is_end && !closes;
    *source = call;
}

static void add_to_key(struct spans *spans, const struct event *event, enum event_field field)
{
    buffer_add(&spans->scratch, event_field(event, field));
    buffer_add_char(&spans->scratch, '\0');
}

/* Spans with one category, scope and id nest, and an end closes a span of its own name. */
static void add_async(struct spans *spans, const struct event *event, struct mark mark, bool nests)
{
    buffer_clear(&spans->scratch);
    add_to_key(spans, event, EVENT_CATEGORY);
    add_to_key(spans, event, EVENT_SCOPE);
    add_to_key(spans, event, EVENT_ID);
    add_to_key(spans, event, EVENT_LOCAL_ID);
    if (event_field(event, EVENT_LOCAL_ID).size)
        add_to_key(spans, event, EVENT_PID);
    uint32_t family = intern_add(&spans->async_keys, buffer_span(&spans->scratch));
    add_to_key(spans, event, EVENT_NAME);
    mark.key = intern_add(&spans->async_keys, buffer_span(&spans->scratch));
    mark.call.track = nests ? family : mark.key;
    profile_allocated(spans->reading->profile,
                      !spans->async_keys.failed && vec_push(&spans->async.marks, mark));
}

void spans_add(struct spans *spans, const struct event *event, thread_id thread, int64_t time)
{
    rk_profile *profile = spans->reading->profile;
    char phase = event_field(event, EVENT_PHASE).at[0];
    spans->is_from_py_spy |= event_field_is(event, EVENT_CATEGORY, "py-spy");
    struct mark mark = {.key = thread, .is_end = phase == 'E' || phase == 'e' || phase == 'F'};
    mark.call = (struct call){.start = time,
                              .end = NO_TIME,
                              .rank = (int64_t)event->number,
                              .location = mark.is_end ? 0 : location_of(spans, event),
                              .thread = thread,
                              .track = thread};
    if (phase == 'X')
        add_complete(spans, event, mark.call);
    else if (phase == 'B' || phase == 'E')
        add_mark(spans, event, mark);
    else if (event_field_is(event, EVENT_CATEGORY, "Source") &&
             event_field_is(event, EVENT_NAME, "Source"))
        add_source(spans, mark.call, mark.is_end);
    else
        add_async(spans, event, mark, phase == 'b' || phase == 'e');
    profile_allocated(profile, !spans->scratch.failed);
}

static bool encloses(const struct call *outer, const struct call *inner)
{
    return outer->thread == inner->thread && outer->start <= inner->start &&
           inner->end != NO_TIME && inner->end <= outer->end;
}

/* Some tracers write a whole call when it starts, others when it ends. Neighbours of which one
 * encloses the other show which, and so which of two calls with equal times is the caller. */
static void rank_whole_calls(call_vec *calls)
{
    size_t callers_first = 0;
    size_t callers_last = 0;
    for (size_t i = 1; i < calls->count; i++) {
        callers_first += encloses(&calls->at[i - 1], &calls->at[i]);
        callers_last += encloses(&calls->at[i], &calls->at[i - 1]);
    }
    for (size_t i = 0; callers_last > callers_first && i < calls->count; i++)
        calls->at[i].rank = INT64_MAX - calls->at[i].rank;
}

static void finish_set(struct span_set *set, rk_profile *profile, int64_t end)
{
    rank_whole_calls(&set->calls);
    struct unpaired unpaired = pair_marks(profile, &set->marks, CLOSES_INNERMOST, &set->calls);
    set->stray_ends += unpaired.ends;
    vec_free(&set->marks);
    set->unfinished = unpaired.beginnings + finish_calls(&set->calls, end);
}

void spans_finish(struct spans *spans, int64_t end)
{
    if (spans->source.location)
        add_call(spans, spans->source);
    finish_set(&spans->on_threads, spans->reading->profile, end);
    finish_set(&spans->async, spans->reading->profile, end);
}
