#include "collapse/formats/speedscope/parse.h"

void speedscope_free(struct speedscope *file)
{
    for (size_t i = 0; i < file->profiles.count; i++) {
        struct speedscope_profile *profile = &file->profiles.at[i];
        vec_free(&profile->events);
        stacks_free(&profile->stacks);
        vec_free(&profile->samples);
        vec_free(&profile->weights);
    }
    vec_free(&file->profiles);
    vec_free(&file->frames);
}

static void read_frame(struct json *json, struct speedscope *file)
{
    struct symbols *symbols = &json->reading->profile->symbols;
    bool keeps_call_sites = json->reading->options->keep_call_sites;
    struct function function = {0};
    struct location location = {0};
    for (size_t frame = json_object(json); json_next(json, frame);) {
        if (json_key_is(json, "name"))
            function.name = json_string(json);
        else if (json_key_is(json, "file"))
            function.file = json_string(json);
        else if (json_key_is(json, "line") && keeps_call_sites)
            location.line = json_integer(json, 0);
        else if (json_key_is(json, "col") && keeps_call_sites)
            location.column = json_integer(json, 0);
    }
    if (json->is_broken)
        return;
    if (!function.name)
        function.name = symbols_add_string(symbols, SPAN("[unnamed]"));
    location.function = symbols_add_function(symbols, function);
    profile_allocated(json->reading->profile,
                      vec_push(&file->frames, symbols_add_location(symbols, location)));
}

static uint32_t frame_position(const struct json *json)
{
    int64_t position = json_integer(json, -1);
    return position >= 0 && position < UNREADABLE_FRAME ? (uint32_t)position : UNREADABLE_FRAME;
}

static void read_event(struct json *json, struct speedscope_profile *profile)
{
    struct speedscope_event event = {.frame = UNREADABLE_FRAME};
    bool has_time = false;
    bool has_type = false;
    for (size_t object = json_object(json); json_next(json, object);) {
        if (json_key_is(json, "at")) {
            has_time = !decimal_parse(json->text, &event.at);
        } else if (json_key_is(json, "frame")) {
            event.frame = frame_position(json);
        } else if (json_key_is(json, "type")) {
            event.opens = span_is(json->text, "O");
            has_type = event.opens || span_is(json->text, "C");
        }
    }
    if (!has_time || !has_type)
        event.frame = UNREADABLE_FRAME;
    if (!json->is_broken)
        profile_allocated(json->reading->profile, vec_push(&profile->events, event));
}

static void read_sample(struct json *json, struct speedscope_profile *profile)
{
    struct reading *reading = json->reading;
    stack_id stack = EMPTY_STACK;
    size_t depth = 0;
    if (json->kind != JSON_ARRAY)
        stack = stacks_add_frame(&profile->stacks, stack, UNREADABLE_FRAME);
    for (size_t frames = json_array(json); json_next(json, frames);)
        if (reading_allows_depth(reading, ++depth))
            stack = stacks_add_frame(&profile->stacks, stack, frame_position(json));
    if (!json->is_broken)
        profile_allocated(reading->profile,
                          !profile->stacks.failed && vec_push(&profile->samples, stack));
}

static void read_weight(struct json *json, struct speedscope_profile *profile)
{
    struct decimal weight;
    if (decimal_parse(json->text, &weight))
        weight = UNREADABLE_WEIGHT;
    profile_allocated(json->reading->profile, vec_push(&profile->weights, weight));
}

static void read_each(struct json *json, struct speedscope_profile *profile,
                      void (*read)(struct json *, struct speedscope_profile *))
{
    for (size_t array = json_array(json); json_next(json, array);)
        read(json, profile);
}

static void read_profile(struct json *json, struct speedscope *file)
{
    bool added = vec_push(&file->profiles, (struct speedscope_profile){0}) &&
                 stacks_init(&vec_last(&file->profiles).stacks);
    if (!profile_allocated(json->reading->profile, added))
        return;
    struct speedscope_profile *profile = &vec_last(&file->profiles);
    for (size_t object = json_object(json); json_next(json, object);) {
        if (json_key_is(json, "name"))
            profile->name = json_string(json);
        else if (json_key_is(json, "unit"))
            profile->unit = json_string(json);
        else if (json_key_is(json, "startValue"))
            profile->has_start = !decimal_parse(json->text, &profile->start);
        else if (json_key_is(json, "endValue"))
            decimal_parse(json->text, &profile->end);
        else if (json_key_is(json, "events"))
            read_each(json, profile, read_event);
        else if (json_key_is(json, "samples"))
            read_each(json, profile, read_sample);
        else if (json_key_is(json, "weights"))
            read_each(json, profile, read_weight);
    }
}

static void read_shared(struct json *json, struct speedscope *file)
{
    for (size_t shared = json_object(json); json_next(json, shared);)
        if (json_key_is(json, "frames"))
            for (size_t frames = json_array(json); json_next(json, frames);)
                read_frame(json, file);
}

static void read_document(struct json *json, void *context)
{
    struct speedscope *file = context;
    for (size_t document = json_object(json); json_next(json, document);) {
        if (json_key_is(json, "shared"))
            read_shared(json, file);
        else if (json_key_is(json, "exporter"))
            file->exporter = json_string(json);
        else if (json_key_is(json, "profiles"))
            for (size_t profiles = json_array(json); json_next(json, profiles);)
                read_profile(json, file);
    }
}

rk_status speedscope_parse(struct speedscope *file, struct reading *reading)
{
    return json_read(reading, read_document, file);
}
