#include "collapse/formats/trace_event/sampled.h"

void sampled_free(struct sampled *sampled)
{
    node_table_free(&sampled->frames);
    vec_free(&sampled->frame_parents);
    vec_free(&sampled->frame_samples);
    for (size_t i = 0; i < sampled->chunks.count; i++)
        v8_profile_free(&sampled->chunks.at[i].v8);
    vec_free(&sampled->chunks);
    intern_free(&sampled->profile_keys);
}

static void read_frame(struct sampled *sampled, struct json *json)
{
    rk_profile *profile = json->reading->profile;
    string_id id = symbols_add_string(&profile->symbols, json->key);
    string_id name = 0;
    string_id parent = 0;
    for (size_t frame = json_object(json); json_next(json, frame);) {
        if (json_key_is(json, "name"))
            name = json_string(json);
        else if (json_key_is(json, "parent"))
            parent = json_string(json);
    }
    if (json->is_broken || !profile_allocated(profile, vec_push(&sampled->frame_parents, parent)))
        return;
    struct span text = name ? profile_string(profile, name) : SPAN("[unnamed]");
    node_table_add(&sampled->frames, profile_string(profile, id), NO_PARENT,
                   symbols_add_named(&profile->symbols, text));
}

void sampled_read_frames(struct sampled *sampled, struct json *json)
{
    for (size_t frames = json_object(json); json_next(json, frames);)
        read_frame(sampled, json);
}

bool is_profile_chunk(const struct event *event)
{
    if (event_field_is(event, EVENT_PHASE, "P"))
        return event_field_is(event, EVENT_NAME, "Profile") ||
               event_field_is(event, EVENT_NAME, "ProfileChunk");
    /* Older versions of Chrome write a whole profile as one instant event. */
    return event_field_is(event, EVENT_NAME, "CpuProfile") && event->v8.nodes.count;
}

/* The order is that of DevTools. A page that profiles itself samples far less often. */
static uint32_t rank_of_source(struct span source)
{
    if (span_is(source, "Internal"))
        return 0;
    return span_is(source, "SelfProfiling") ? 2 : 1;
}

void sampled_add_chunk(struct sampled *sampled, struct event *event, thread_id thread)
{
    rk_profile *profile = sampled->frames.reading->profile;
    struct {
        string_id pid;
        string_id id;
        uint64_t whole_profile;
    } key = {symbols_add_string(&profile->symbols, event_field(event, EVENT_PID)),
             symbols_add_string(&profile->symbols, event_field(event, EVENT_ID)),
             event_field_is(event, EVENT_NAME, "CpuProfile") ? event->number : 0};
    struct profile_chunk chunk = {
        .v8 = event->v8,
        .time = microseconds_parse(event_field(event, EVENT_TIME)),
        .number = event->number,
        .profile = intern_add(&sampled->profile_keys, BYTES_OF(key)),
        .thread = thread,
        .rank = rank_of_source(event_field(event, EVENT_PROFILE_SOURCE)),
        .is_header = !event_field_is(event, EVENT_NAME, "ProfileChunk"),
    };
    sampled->has_v8_samples |= chunk.v8.samples.count > 0;
    if (profile_allocated(profile,
                          !sampled->profile_keys.failed && vec_push(&sampled->chunks, chunk)))
        event->v8 = V8_PROFILE_INIT;
}

void sampled_add_frame_sample(struct sampled *sampled, const struct event *event, thread_id thread)
{
    struct reading *reading = sampled->frames.reading;
    struct span weight = event_field(event, EVENT_WEIGHT);
    struct frame_sample sample = {
        .time = microseconds_parse(event_field(event, EVENT_TIME)),
        .number = event->number,
        .weight = WHOLE(1),
        .frame =
            symbols_add_string(&reading->profile->symbols, event_field(event, EVENT_STACK_FRAME)),
        .thread = thread,
    };
    if (weight.size && (decimal_parse(weight, &sample.weight) || sample.weight.digits < 0))
        reading_skip(reading, "the weight of event %ju, '%.*s', is not a count",
                     (uintmax_t)event->number, SPAN_QUOTE(weight));
    else
        profile_allocated(reading->profile, vec_push(&sampled->frame_samples, sample));
}

static int compare_chunks(const void *left, const void *right)
{
    const struct profile_chunk *a = left;
    const struct profile_chunk *b = right;
    if (a->profile != b->profile)
        return COMPARE(a->profile, b->profile);
    if (a->is_header != b->is_header)
        return a->is_header ? -1 : 1;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->number, b->number);
}

/* When a profile started, on the trace's clock, which V8's own "startTime" need not share. A header
 * is written at the start, and any other chunk just after its last sample. */
static int64_t start_of(const struct profile_chunk *first)
{
    if (first->v8.samples.count && first->v8.start != NO_TIME)
        return first->v8.start;
    int64_t start = first->time;
    for (size_t i = 0; i < first->v8.deltas.count; i++)
        if (first->v8.deltas.at[i] != NO_TIME)
            start = time_after(start, -first->v8.deltas.at[i]);
    return start;
}

static void move_start(struct v8_profile *profile, int64_t start)
{
    if (start == NO_TIME)
        return;
    int64_t length =
        profile->start == NO_TIME ? NO_TIME : time_after(profile->end, -profile->start);
    profile->start = start;
    profile->end = time_after(start, length);
}

/* Leaves one chunk for each profile that has samples, which holds all of it. */
static void join_chunks(struct sampled *sampled, rk_profile *profile)
{
    struct profile_chunk *chunks = sampled->chunks.at;
    size_t joined = 0;
    vec_sort(&sampled->chunks, compare_chunks);
    for (size_t i = 0; i < sampled->chunks.count;) {
        struct profile_chunk whole = chunks[i];
        int64_t start = start_of(&whole);
        whole.v8 = V8_PROFILE_INIT;
        for (; i < sampled->chunks.count && chunks[i].profile == whole.profile; i++) {
            profile_allocated(profile, v8_append(&whole.v8, &chunks[i].v8));
            v8_profile_free(&chunks[i].v8);
        }
        move_start(&whole.v8, start);
        if (whole.v8.samples.count)
            chunks[joined++] = whole;
        else
            v8_profile_free(&whole.v8);
    }
    sampled->chunks.count = joined;
}

static int compare_profiles(const void *left, const void *right)
{
    const struct profile_chunk *a = left;
    const struct profile_chunk *b = right;
    if (a->thread != b->thread)
        return COMPARE(a->thread, b->thread);
    if (a->rank != b->rank)
        return COMPARE(a->rank, b->rank);
    return a->v8.start != b->v8.start ? COMPARE(a->v8.start, b->v8.start)
                                      : COMPARE(a->number, b->number);
}

static int compare_frame_samples(const void *left, const void *right)
{
    const struct frame_sample *a = left;
    const struct frame_sample *b = right;
    if (a->thread != b->thread)
        return COMPARE(a->thread, b->thread);
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->number, b->number);
}

static void link_frames(struct sampled *sampled, const rk_profile *profile)
{
    struct node_table *frames = &sampled->frames;
    for (size_t i = 0; i < frames->nodes.count; i++) {
        string_id parent = sampled->frame_parents.at[i];
        if (parent)
            frames->nodes.at[i].parent = node_table_find(frames, profile_string(profile, parent));
    }
}

/* Nothing says how long such a sample lasts, so it is only counted. */
static void add_frame_sample(struct node_table *frames, const struct frame_sample *recorded,
                             const struct v8_output *output)
{
    struct reading *reading = output->reading;
    struct span id = profile_string(reading->profile, recorded->frame);
    struct observation observation = {
        .sample = v8_thread_sample(output),
        .values = &recorded->weight,
        .value_count = 1,
        .first_column = output->time_column + 1,
        .timing = recorded->time == NO_TIME ? TIMING_NONE : TIMING_INSTANT,
        .time = {.start = recorded->time},
    };
    if (id.size && !node_table_stack(frames, node_table_find(frames, id), output->context,
                                     &observation.sample.stack))
        reading_skip(reading, "event %ju names the frame '%.*s', which has no stack in stackFrames",
                     (uintmax_t)recorded->number, SPAN_QUOTE(id));
    else
        reading_add(reading, &observation);
}

static void begin_thread(struct v8_output *output, struct call_thread thread)
{
    output->lane = reading_thread(output->reading, &thread.facts);
    output->context = thread.context;
    output->covered.count = 0;
}

void sampled_finish(struct sampled *sampled, const struct threads *threads,
                    struct v8_output *output)
{
    join_chunks(sampled, output->reading->profile);
    link_frames(sampled, output->reading->profile);
    vec_sort(&sampled->chunks, compare_profiles);
    vec_sort(&sampled->frame_samples, compare_frame_samples);

    struct thread_variety variety = {0};
    for (size_t i = 0; i < sampled->chunks.count; i++)
        threads_include(threads, &variety, sampled->chunks.at[i].thread);
    for (size_t i = 0; i < sampled->frame_samples.count; i++)
        threads_include(threads, &variety, sampled->frame_samples.at[i].thread);

    for (size_t i = 0; i < sampled->chunks.count; i++) {
        const struct profile_chunk *profile = &sampled->chunks.at[i];
        if (i == 0 || profile->thread != profile[-1].thread)
            begin_thread(output, threads_describe(threads, &variety, profile->thread));
        v8_add_samples(output, &profile->v8);
    }
    for (size_t i = 0; i < sampled->frame_samples.count; i++) {
        const struct frame_sample *sample = &sampled->frame_samples.at[i];
        if (i == 0 || sample->thread != sample[-1].thread)
            begin_thread(output, threads_describe(threads, &variety, sample->thread));
        add_frame_sample(&sampled->frames, sample, output);
    }
}
