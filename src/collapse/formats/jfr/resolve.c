#include "collapse/formats/jfr/resolve.h"

#include "collapse/formats/jfr/class_names.h"

/* What has been made of a constant, so that each is made once. Each is 0 until then. */
struct jfr_resolved {
    string_id name;
    string_id java_name; /* Of a class, a method or a thread. */
    lane_id lane_after;  /* One more than a thread's lane. */
    stack_id stack;
};

static string_id add_string(struct jfr_resolver *resolver, struct span text)
{
    return symbols_add_string(&resolver->reading->profile->symbols, text);
}

struct span jfr_resolve_name(struct jfr_resolver *resolver, constant_id id)
{
    string_id *name = &resolver->resolved[id].name;
    if (!*name) {
        buffer_clear(&resolver->text);
        jfr_add_name(resolver->chunk, id, &resolver->text);
        *name = add_string(resolver, buffer_span(&resolver->text));
    }
    return profile_string(resolver->reading->profile, *name);
}

static bool pool_has_name(struct jfr_resolver *resolver, const char *type_name, const char *name)
{
    const struct jfr_chunk *chunk = resolver->chunk;
    const struct jfr_type *type = jfr_type_named(&chunk->metadata, type_name);
    for (constant_id id = 1; id <= chunk->constants.count; id++)
        if (chunk->constants.at[id - 1].type == type &&
            span_is(jfr_resolve_name(resolver, id), name))
            return true;
    return false;
}

bool jfr_resolver_init(struct jfr_resolver *resolver, struct reading *reading,
                       const struct jfr_chunk *chunk, const struct jfr_traces *traces)
{
    *resolver = (struct jfr_resolver){
        .reading = reading,
        .chunk = chunk,
        .traces = traces,
        .puts_thread_at_root = reading_option(reading, "thread-root"),
        .puts_class_at_leaf = reading_option(reading, "class-leaf"),
        .resolved = array_new(chunk->constants.count + 1, sizeof *resolver->resolved),
        .locations = array_new(traces->frames.count, sizeof *resolver->locations)};
    if (!profile_allocated(reading->profile, resolver->resolved && resolver->locations))
        return false;
    resolver->is_async_profiler = pool_has_name(resolver, "jdk.types.FrameType", "Kernel");
    resolver->has_default_state = pool_has_name(resolver, "jdk.types.ThreadState", "STATE_DEFAULT");
    return true;
}

void jfr_resolver_free(struct jfr_resolver *resolver)
{
    profile_allocated(resolver->reading->profile, !resolver->text.failed && !resolver->name.failed);
    free(resolver->resolved);
    free(resolver->locations);
    buffer_free(&resolver->text);
    buffer_free(&resolver->name);
}

static string_id resolve_class(struct jfr_resolver *resolver, constant_id class)
{
    string_id *name = &resolver->resolved[class].java_name;
    if (class && !*name) {
        buffer_clear(&resolver->text);
        buffer_clear(&resolver->name);
        jfr_add_name(resolver->chunk, class, &resolver->text);
        buffer_add_class_name(&resolver->name, buffer_span(&resolver->text));
        *name = add_string(resolver, buffer_span(&resolver->name));
    }
    return class ? *name : 0;
}

static constant_id class_of(const struct jfr_resolver *resolver, constant_id method)
{
    struct jfr_struct fields = {0};
    jfr_load_constant(resolver->chunk, method, &fields);
    return jfr_reference(resolver->chunk, &fields, ROLE_TYPE);
}

static string_id resolve_method(struct jfr_resolver *resolver, constant_id method)
{
    string_id *name = &resolver->resolved[method].java_name;
    if (method && !*name) {
        string_id class = resolve_class(resolver, class_of(resolver, method));
        buffer_clear(&resolver->name);
        buffer_add(&resolver->name, profile_string(resolver->reading->profile, class));
        if (class)
            buffer_add_char(&resolver->name, '.');
        jfr_add_name(resolver->chunk, method, &resolver->name);
        *name = add_string(resolver, buffer_span(&resolver->name));
    }
    return method ? *name : 0;
}

static location_id resolve_frame(struct jfr_resolver *resolver, const struct jfr_frame *frame)
{
    struct span kind = jfr_resolve_name(resolver, frame->kind);
    struct frame_facts facts = {.line = frame->line, .is_inlined = span_is(kind, "Inlined")};
    if (span_is(kind, "Kernel"))
        facts.kind = KIND_KERNEL;
    else if (facts.is_inlined || span_ends(kind, " compiled"))
        facts.kind = KIND_JIT;

    /* To the JDK, "Native" is a Java method that is declared native. To async-profiler it is C
     * code, whose library takes the place of a class. */
    string_id name = 0;
    if (resolver->is_async_profiler &&
        (facts.kind == KIND_KERNEL || span_is(kind, "Native") || span_is(kind, "C++"))) {
        facts.module = jfr_resolve_name(resolver, class_of(resolver, frame->method));
        name = add_string(resolver, jfr_resolve_name(resolver, frame->method));
    } else {
        name = resolve_method(resolver, frame->method);
    }
    facts.is_unsymbolized = !name;
    return reading_location(resolver->reading,
                            name ? name : add_string(resolver, SPAN("[unknown]")), &facts);
}

static location_id location_at(struct jfr_resolver *resolver, size_t place_in_lists)
{
    uint32_t frame = resolver->traces->frame_lists.at[place_in_lists];
    if (!resolver->locations[frame])
        resolver->locations[frame] = resolve_frame(resolver, &resolver->traces->frames.at[frame]);
    return resolver->locations[frame];
}

/* async-profiler does not set the flag. On request it adds a frame instead. */
static struct jfr_trace resolve_truncation(struct jfr_resolver *resolver, struct jfr_trace trace)
{
    if (resolver->is_async_profiler && trace.depth) {
        location_id root = location_at(resolver, trace.first + trace.depth - 1);
        if (span_is(symbols_name(&resolver->reading->profile->symbols, root), "truncated"))
            return (struct jfr_trace){trace.first, trace.depth - 1, true};
    }
    trace.is_truncated &= trace.depth > 0;
    return trace;
}

/* A thread of the system can be one Java thread after another, as "main" becomes "DestroyJavaVM".
 * A virtual thread has only Java's id, and often no name. */
static const struct jfr_resolved *resolve_thread(struct jfr_resolver *resolver, constant_id id)
{
    struct jfr_resolved *thread = &resolver->resolved[id];
    if (thread->lane_after)
        return thread;
    struct jfr_struct fields = {0};
    struct buffer *name = &resolver->name;
    jfr_load_constant(resolver->chunk, id, &fields);
    int64_t system_id = (int64_t)jfr_integer(&fields, ROLE_OS_ID);
    int64_t java_id = (int64_t)jfr_integer(&fields, ROLE_JAVA_ID);
    buffer_clear(name);
    jfr_add_text(resolver->chunk, &fields, ROLE_JAVA_NAME, name);
    if (!name->size)
        jfr_add_text(resolver->chunk, &fields, ROLE_OS_NAME, name);
    if (!name->size)
        buffer_add_text(name,
                        system_id <= 0 && java_id > 0 ? "[virtual thread]" : "[unknown thread]");

    struct thread_facts facts = {buffer_span(name), NO_ID, NO_ID, (uint64_t)java_id};
    if (system_id > 0 || java_id > 0)
        facts.thread_id = system_id > 0 ? system_id : java_id;
    thread->java_name = add_string(resolver, facts.name);
    thread->lane_after = reading_thread(resolver->reading, &facts) + 1;
    return thread;
}

static stack_id resolve_stack(struct jfr_resolver *resolver, struct jfr_trace trace, string_id root)
{
    struct reading *reading = resolver->reading;
    if (!reading_allows_depth(reading, trace.depth) ||
        !profile_allocated(reading->profile, vec_reserve(&reading->frames, trace.depth + 2)))
        return EMPTY_STACK;
    if (root)
        reading_push(reading, symbols_add_bare(&reading->profile->symbols, root));
    if (trace.is_truncated)
        reading_push_name(reading, SPAN(TRUNCATED_NAME));
    for (size_t i = trace.depth; i > 0; i--)
        reading->frames.at[reading->frames.count++] = location_at(resolver, trace.first + i - 1);
    return reading_take_stack(reading, ROOT_FIRST);
}

static labels_id resolve_labels(struct jfr_resolver *resolver, string_id class, constant_id state)
{
    struct label labels[2];
    size_t count = 0;
    if (class)
        labels[count++] = (struct label){.key = add_string(resolver, SPAN("class")), .text = class};
    if (jfr_resolve_name(resolver, state).size)
        labels[count++] = (struct label){.key = add_string(resolver, SPAN("state")),
                                         .text = resolver->resolved[state].name};
    return profile_add_labels(resolver->reading->profile, labels, count);
}

struct sample jfr_resolve_sample(struct jfr_resolver *resolver, const struct jfr_sample_key *key)
{
    rk_profile *profile = resolver->reading->profile;
    const struct jfr_resolved *thread = resolve_thread(resolver, key->thread);
    string_id class = resolve_class(resolver, key->class);
    struct jfr_trace trace =
        resolve_truncation(resolver, jfr_trace_of(resolver->traces, key->stack));
    stack_id *stack = &resolver->resolved[key->stack].stack;
    if (!*stack || resolver->puts_thread_at_root)
        *stack =
            resolve_stack(resolver, trace, resolver->puts_thread_at_root ? thread->java_name : 0);

    struct sample sample = {.stack = *stack,
                            .labels = resolve_labels(resolver, class, key->state),
                            .lane = thread->lane_after - 1,
                            .context = resolver->puts_thread_at_root,
                            .is_truncated = trace.is_truncated};
    if (class && resolver->puts_class_at_leaf) {
        if (sample.stack == EMPTY_STACK)
            sample.stack =
                stacks_add_frame(&profile->stacks, EMPTY_STACK,
                                 symbols_add_named(&profile->symbols, SPAN(NO_STACK_NAME)));
        sample.stack = stacks_add_frame(&profile->stacks, sample.stack,
                                        symbols_add_bare(&profile->symbols, class));
    }
    return sample;
}
