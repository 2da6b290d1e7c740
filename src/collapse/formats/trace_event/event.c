#include "collapse/formats/trace_event/event.h"

/* The members of the event itself. */
static const char *const KEYS[] = {
    [EVENT_PHASE] = "ph",       [EVENT_NAME] = "name",     [EVENT_TIME] = "ts",
    [EVENT_DURATION] = "dur",   [EVENT_PID] = "pid",       [EVENT_TID] = "tid",
    [EVENT_CATEGORY] = "cat",   [EVENT_ID] = "id",         [EVENT_SCOPE] = "scope",
    [EVENT_STACK_FRAME] = "sf", [EVENT_WEIGHT] = "weight", [EVENT_FILE] = ".file",
    [EVENT_LINE] = ".line",
};

void event_free(struct event *event)
{
    for (size_t i = 0; i < EVENT_FIELD_COUNT; i++)
        buffer_free(&event->fields[i]);
    v8_profile_free(&event->v8);
}

static void keep(struct event *event, enum event_field field, const struct json *json)
{
    buffer_clear(&event->fields[field]);
    buffer_add(&event->fields[field], json->text);
    profile_allocated(json->reading->profile, !event->fields[field].failed);
}

static void read_data(struct event *event, struct json *json)
{
    for (size_t data = json_object(json); json_next(json, data);) {
        if (json_key_is(json, "cpuProfile"))
            for (size_t profile = json_object(json); json_next(json, profile);)
                v8_read_member(json, &event->v8);
        else if (json_key_is(json, "source"))
            keep(event, EVENT_PROFILE_SOURCE, json);
        else
            v8_read_member(json, &event->v8);
    }
}

static void read_arguments(struct event *event, struct json *json)
{
    for (size_t arguments = json_object(json); json_next(json, arguments);) {
        if (json_key_is(json, "name"))
            keep(event, EVENT_NAME_ARGUMENT, json);
        else if (json_key_is(json, "detail"))
            keep(event, EVENT_DETAIL_ARGUMENT, json);
        else if (json_key_is(json, "avg ms"))
            keep(event, EVENT_MEAN_ARGUMENT, json);
        else if (json_key_is(json, "file") || json_key_is(json, "filename"))
            keep(event, EVENT_FILE, json);
        else if (json_key_is(json, "line"))
            keep(event, EVENT_LINE, json);
        else if (json_key_is(json, "data"))
            read_data(event, json);
    }
}

static void read_member(struct event *event, struct json *json)
{
    for (size_t field = 0; field < COUNT_OF(KEYS); field++) {
        if (json_key_is(json, KEYS[field])) {
            keep(event, (enum event_field)field, json);
            return;
        }
    }
    if (json_key_is(json, "args"))
        read_arguments(event, json);
    else if (json_key_is(json, "id2"))
        for (size_t id = json_object(json); json_next(json, id);)
            keep(event, json_key_is(json, "local") ? EVENT_LOCAL_ID : EVENT_ID, json);
}

bool event_read(struct event *event, struct json *json)
{
    event->number++;
    for (size_t i = 0; i < EVENT_FIELD_COUNT; i++)
        buffer_clear(&event->fields[i]);
    v8_profile_free(&event->v8);
    event->v8 = V8_PROFILE_INIT;
    event->is_empty = json->kind == JSON_OBJECT;
    for (size_t object = json_object(json); json_next(json, object);) {
        event->is_empty = false;
        read_member(event, json);
    }
    return !json->is_broken;
}
