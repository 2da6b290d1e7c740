#include "collapse/formats/jstack/json_dump.h"

#include "collapse/common/json.h"

/* Returns false if a frame is incomplete. */
static bool read_stack(struct json *json, struct java_threads *threads, struct java_thread *thread)
{
    bool is_whole = true;
    for (size_t stack = json_array(json); json_next(json, stack);)
        is_whole &= java_thread_add_frame(threads, thread, json->text);
    return is_whole;
}

static void read_thread(struct json *json, struct java_threads *threads)
{
    struct java_thread thread = {.id = NO_ID, .is_from_file_dump = true};
    bool is_whole = true;
    for (size_t object = json_object(json); json_next(json, object);) {
        if (json_key_is(json, "tid"))
            thread.id = parse_id(json->text);
        else if (json_key_is(json, "name"))
            thread.name = json_string(json);
        else if (json_key_is(json, "state"))
            thread.state = java_state_named(json->text);
        else if (json_key_is(json, "stack"))
            is_whole = read_stack(json, threads, &thread);
    }
    if (!is_whole)
        reading_skip(json->reading, "a frame of thread %jd is incomplete", (intmax_t)thread.id);
    else if (!json->is_broken)
        java_threads_add(threads, &thread);
    vec_free(&thread.frames);
}

static void read_container(struct json *json, struct java_threads *threads)
{
    for (size_t container = json_object(json); json_next(json, container);)
        if (json_key_is(json, "threads"))
            for (size_t list = json_array(json); json_next(json, list);)
                read_thread(json, threads);
}

static void read_dump(struct json *json, struct java_threads *threads)
{
    int64_t *start = &json->reading->profile->provenance.time_nanos;
    for (size_t dump = json_object(json); json_next(json, dump);) {
        if (json_key_is(json, "time") && !*start)
            *start = parse_utc_time(json->text);
        else if (json_key_is(json, "threadContainers"))
            for (size_t containers = json_array(json); json_next(json, containers);)
                read_container(json, threads);
    }
}

static void read_document(struct json *json, void *threads)
{
    for (size_t document = json_object(json); json_next(json, document);)
        if (json_key_is(json, JSON_DUMP_KEY))
            read_dump(json, threads);
}

rk_status java_read_json_dumps(struct java_threads *threads)
{
    return json_read_each(threads->dump.reading, read_document, threads);
}
