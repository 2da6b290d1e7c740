#include "collapse/formats/trace_event/threads.h"

#include "collapse/common/scan.h"

struct key {
    uint32_t process; /* 0 in the key of a process. */
    string_id id;
};

void threads_free(struct threads *threads)
{
    intern_free(&threads->keys);
    vec_free(&threads->names);
}

static uint32_t add_key(struct threads *threads, uint32_t process, struct span id)
{
    struct key key = {process, symbols_add_string(&threads->profile->symbols, id)};
    uint32_t added = intern_add(&threads->keys, BYTES_OF(key));
    profile_allocated(threads->profile, !threads->keys.failed);
    return added;
}

static struct key key_of(const struct threads *threads, uint32_t id)
{
    struct key key = {0};
    struct span bytes = intern_key(&threads->keys, id);
    memcpy(&key, bytes.at, bytes.size);
    return key;
}

thread_id threads_add(struct threads *threads, struct span pid, struct span tid)
{
    return add_key(threads, add_key(threads, 0, pid), tid);
}

static void set_name(struct threads *threads, uint32_t id, struct span name)
{
    if (profile_allocated(threads->profile, vec_extend(&threads->names, (size_t)id + 1)))
        threads->names.at[id] = symbols_add_string(&threads->profile->symbols, span_trim(name));
}

void threads_name_thread(struct threads *threads, thread_id thread, struct span name)
{
    set_name(threads, thread, name);
}

void threads_name_process(struct threads *threads, thread_id thread, struct span name)
{
    set_name(threads, key_of(threads, thread).process, name);
}

void threads_include(const struct threads *threads, struct thread_variety *variety,
                     thread_id thread)
{
    if (!variety->first)
        variety->first = thread;
    variety->has_several_threads |= thread != variety->first;
    variety->has_several_processes |=
        key_of(threads, thread).process != key_of(threads, variety->first).process;
}

static string_id given_name(const struct threads *threads, uint32_t id)
{
    return id < threads->names.count ? threads->names.at[id] : 0;
}

/* Ids differ from run to run, so they are shown only where there is no name. */
static void add_name(struct buffer *label, const struct threads *threads, uint32_t id,
                     const char *kind)
{
    string_id name = given_name(threads, id);
    if (!name) {
        name = key_of(threads, id).id;
        buffer_printf(label, "%s%s", kind, name ? " " : "");
    }
    buffer_add(label, profile_string(threads->profile, name));
}

static stack_id context_of(const struct threads *threads, const struct thread_variety *variety,
                           thread_id thread)
{
    if (!variety->has_several_threads)
        return EMPTY_STACK;
    rk_profile *profile = threads->profile;
    struct buffer label = {0};
    if (variety->has_several_processes) {
        add_name(&label, threads, key_of(threads, thread).process, "process");
        buffer_add_text(&label, " / ");
    }
    add_name(&label, threads, thread, "thread");
    profile_allocated(profile, !label.failed);
    location_id location = symbols_add_named(&profile->symbols, buffer_span(&label));
    buffer_free(&label);
    return stacks_add_frame(&profile->stacks, EMPTY_STACK, location);
}

static struct span id_text(const struct threads *threads, uint32_t id)
{
    return profile_string(threads->profile, key_of(threads, id).id);
}

/* The name that the metadata gives, or else one that the tracer wrote in place of an id. */
static struct span name_of(const struct threads *threads, uint32_t id)
{
    string_id name = given_name(threads, id);
    bool has_number = parse_id(id_text(threads, id)) != NO_ID;
    return name || has_number ? profile_string(threads->profile, name) : id_text(threads, id);
}

struct call_thread threads_describe(const struct threads *threads,
                                    const struct thread_variety *variety, thread_id thread)
{
    uint32_t process = key_of(threads, thread).process;
    struct span name = name_of(threads, thread);
    return (struct call_thread){
        .facts = {.name = name.size ? name : name_of(threads, process),
                  .process_id = parse_id(id_text(threads, process)),
                  .thread_id = parse_id(id_text(threads, thread)),
                  .part = thread},
        .context = context_of(threads, variety, thread),
    };
}
