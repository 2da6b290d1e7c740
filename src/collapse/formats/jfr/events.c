#include "collapse/formats/jfr/events.h"

/* About three years. No real event is longer, or further from its chunk's start. */
static const double LONGEST_TIME = 1e17;
static const double GREATEST_WEIGHT = 1e18;

struct decoder {
    struct jfr_events *events;
    const struct jfr_chunk *chunk;
    const struct chunk_header *header;
    struct buffer name;
    struct buffer value;
    bool is_damaged;
};

static int64_t to_nanoseconds(struct decoder *decoder, uint64_t ticks)
{
    double time = (double)(int64_t)ticks * decoder->header->nanoseconds_per_tick;
    if (time > -LONGEST_TIME && time < LONGEST_TIME)
        return (int64_t)time;
    decoder->is_damaged = true;
    return 0;
}

static struct interval time_of(struct decoder *decoder, const struct jfr_struct *event)
{
    const struct chunk_header *header = decoder->header;
    uint64_t start = jfr_integer(event, ROLE_START);
    uint64_t length = jfr_integer(event, ROLE_DURATION) | jfr_integer(event, ROLE_TIME_SPAN);
    int64_t offset = start ? to_nanoseconds(decoder, start - header->start_ticks) : 0;
    /* Clocks of two processors can differ by enough to make a short wait negative. */
    return (struct interval){header->start + offset,
                             (int64_t)length > 0 ? to_nanoseconds(decoder, length) : 0};
}

/* Negative for a weight that is not possible. */
static int64_t weight_of(const struct jfr_struct *event, enum jfr_weighing weighing,
                         struct interval time)
{
    switch (weighing) {
    case WEIGH_SAMPLES:
        return (int64_t)jfr_integer(event, ROLE_SAMPLES);
    case WEIGH_WEIGHT:
        return jfr_field_of(event, ROLE_WEIGHT) ? (int64_t)jfr_integer(event, ROLE_WEIGHT) : 1;
    case WEIGH_SIZE:
        return (int64_t)jfr_integer(event, jfr_integer(event, ROLE_TLAB_SIZE) ? ROLE_TLAB_SIZE
                                                                              : ROLE_SIZE);
    case WEIGH_SCALED_SIZE: {
        double bytes = jfr_real(event, ROLE_SIZE) * jfr_real(event, ROLE_WEIGHT);
        return bytes >= 0 && bytes < GREATEST_WEIGHT ? (int64_t)bytes : -1;
    }
    case WEIGH_DURATION:
        return time.length;
    default:
        return 1;
    }
}

/* NULL when memory runs out. */
static struct jfr_sample *sample_with_key(struct jfr_events *events, struct jfr_sample_key key)
{
    uint32_t hash = hash_bytes(&key, sizeof key);
    struct probe probe = index_probe(&events->samples_by_key, hash);
    for (uint32_t found; (found = probe_next(&probe));)
        if (memcmp(&events->samples.at[found - 1].key, &key, sizeof key) == 0)
            return &events->samples.at[found - 1];
    struct jfr_sample sample = {.key = key, .first_start = INT64_MAX, .last_start = INT64_MIN};
    bool is_added = vec_push(&events->samples, sample) &&
                    index_add(&events->samples_by_key, hash, (uint32_t)events->samples.count);
    return is_added ? &vec_last(&events->samples) : NULL;
}

static void add_sample(struct decoder *decoder, const struct jfr_struct *event,
                       enum jfr_sample_type type, struct jfr_event weighed)
{
    struct jfr_events *events = decoder->events;
    const struct jfr_chunk *chunk = decoder->chunk;
    struct jfr_sample_key key = {.type = type,
                                 .stack = jfr_reference(chunk, event, ROLE_STACK),
                                 .thread = jfr_reference(chunk, event, ROLE_THREAD),
                                 .state = jfr_reference(chunk, event, ROLE_STATE),
                                 .class = jfr_reference(chunk, event, ROLE_CLASS)};
    struct jfr_sample *sample = sample_with_key(events, key);
    if (!sample) {
        events->failed = true;
        return;
    }
    decoder->is_damaged |= __builtin_add_overflow(sample->weight, weighed.weight, &sample->weight);
    sample->events++;
    if (weighed.time.start < sample->first_start) {
        sample->first_start = weighed.time.start;
        sample->first_weight = weighed.weight;
    }
    sample->last_start = MAX(sample->last_start, weighed.time.start);
    weighed.sample = (size_t)(sample - events->samples.at);
    if (events->keeps_each)
        events->failed = !vec_push(&events->each, weighed);
}

/* The nanoseconds of a setting such as "10 ms", or 0 for one such as "everyChunk" or "500/s". */
static int64_t parse_period(struct span text)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    int64_t size = 1;
    for (size_t i = 0; i < COUNT_OF(units); i++, size *= 1000) {
        struct span digits = text;
        uint64_t number = 0;
        if (span_strip_suffix(&digits, units[i]) && span_to_unsigned(span_trim(digits), &number))
            return (double)number * (double)size < LONGEST_TIME ? (int64_t)number * size : 0;
    }
    return 0;
}

/* Recordings that overlap can change a period within a chunk. The shortest claims the least. */
static void add_period(struct decoder *decoder, uint64_t event_id, int64_t period)
{
    const struct jfr_type *type = jfr_type_with_id(&decoder->chunk->metadata, event_id);
    const struct jfr_event_rule *rule = type ? jfr_rule_for(type->name) : NULL;
    if (!period || !rule || rule->type >= JFR_SAMPLE_TYPES || rule->weighing != WEIGH_ONE)
        return;
    int64_t *known = &decoder->events->periods[rule->type];
    *known = *known ? MIN(*known, period) : period;
}

static void add_setting(struct decoder *decoder, const struct jfr_struct *event)
{
    struct jfr_settings *settings = &decoder->events->settings;
    buffer_clear(&decoder->name);
    buffer_clear(&decoder->value);
    jfr_add_text(decoder->chunk, event, ROLE_NAME, &decoder->name);
    jfr_add_text(decoder->chunk, event, ROLE_VALUE, &decoder->value);
    struct span name = buffer_span(&decoder->name);
    struct span value = buffer_span(&decoder->value);
    uint64_t number = 0;
    bool is_number = span_to_unsigned(value, &number) && (double)number < LONGEST_TIME;
    if (span_is(name, "event")) {
        settings->are_stated = true;
        snprintf(settings->event, sizeof settings->event, "%.*s", SPAN_QUOTE(value));
    } else if (span_is(name, "interval") && is_number) {
        settings->interval = (int64_t)number;
    } else if (span_is(name, "wall") && is_number) {
        settings->has_wall = true;
        settings->wall_interval = (int64_t)number;
    } else if (span_is(name, "period") || span_is(name, "throttle")) {
        add_period(decoder, jfr_integer(event, ROLE_ID), parse_period(value));
    }
}

static void add_event(struct decoder *decoder, const struct jfr_struct *event,
                      const struct jfr_event_rule *rule)
{
    if (rule->type == JFR_SETTING) {
        add_setting(decoder, event);
        return;
    }
    if (rule->type == JFR_THREAD_START) {
        constant_id thread = jfr_reference(decoder->chunk, event, ROLE_STARTED_THREAD);
        decoder->events->failed = !vec_push(&decoder->events->started_threads, thread);
        return;
    }
    struct jfr_event weighed = {.time = time_of(decoder, event)};
    weighed.weight = weight_of(event, rule->weighing, weighed.time);
    if (weighed.weight < 0)
        decoder->is_damaged = true;
    else if (rule->type == JFR_LOST_SAMPLES)
        decoder->events->lost_samples += (uint64_t)weighed.weight;
    else if (rule->type == JFR_LOST_BYTES)
        decoder->events->lost_bytes += (uint64_t)weighed.weight;
    else
        add_sample(decoder, event, rule->type, weighed);
}

/* `rules` has one for each of the chunk's types. */
static void decode_records(struct decoder *decoder, const struct jfr_event_rule *const *rules)
{
    enum { FIRST_EVENT_ID = 2 };
    const struct jfr_chunk *chunk = decoder->chunk;
    const struct jfr_type *type = NULL;
    struct jfr_struct event = {0};
    struct cursor records = cursor_over(span_from(chunk->bytes, JFR_HEADER_SIZE));
    while (records.rest.size && !decoder->is_damaged && !decoder->events->failed) {
        uint64_t type_id = 0;
        struct cursor record = jfr_next_record(&records, &type_id);
        if (!type || type->id != type_id)
            type = type_id < FIRST_EVENT_ID ? NULL : jfr_type_with_id(&chunk->metadata, type_id);
        const struct jfr_event_rule *rule = type ? rules[type - chunk->metadata.types.at] : NULL;
        if (!rule)
            continue;
        jfr_take_struct(chunk, &record, type, &event);
        if (record.fault)
            decoder->is_damaged = true;
        else
            add_event(decoder, &event, rule);
    }
}

/* Returns the types of the events that it has left without a rule. */
static jfr_type_set choose_rules(const struct jfr_metadata *metadata,
                                 const rk_collapse_options *options,
                                 const struct jfr_event_rule **rules)
{
    jfr_type_set present = 0;
    for (size_t i = 0; i < metadata->types.count; i++) {
        if (metadata->types.at[i].has_events)
            rules[i] = jfr_rule_for(metadata->types.at[i].name);
        if (rules[i] && rules[i]->type < JFR_SAMPLE_TYPES)
            present |= jfr_type_bit(rules[i]->type);
    }
    jfr_type_set unneeded = present & ~jfr_needed_types(options, present);
    for (size_t i = 0; i < metadata->types.count; i++)
        if (rules[i] && unneeded & jfr_type_bit(rules[i]->type))
            rules[i] = NULL;
    return unneeded;
}

const char *jfr_read_events(struct jfr_events *events, const struct jfr_chunk *chunk,
                            const struct chunk_header *header, const rk_collapse_options *options)
{
    struct decoder decoder = {.events = events, .chunk = chunk, .header = header};
    const struct jfr_event_rule **rules = array_new(chunk->metadata.types.count, sizeof *rules);
    if (rules) {
        events->undecoded = choose_rules(&chunk->metadata, options, rules);
        decode_records(&decoder, rules);
    }
    events->failed |= !rules || decoder.name.failed || decoder.value.failed;
    free(rules);
    buffer_free(&decoder.name);
    buffer_free(&decoder.value);
    return decoder.is_damaged ? "an event is damaged" : NULL;
}

void jfr_events_free(struct jfr_events *events)
{
    vec_free(&events->samples);
    index_free(&events->samples_by_key);
    vec_free(&events->each);
    vec_free(&events->started_threads);
    *events = (struct jfr_events){0};
}
