/* Java thread dumps, from jstack, jcmd, SIGQUIT, JMX or VisualVM. Each running thread of each dump
 * weighs 1. A dump in a log has other text around it, the traces of exceptions included. */
#include "collapse/formats/jstack/syntax.h"
#include "collapse/reader.h"

struct thread {
    bool is_open;
    bool is_damaged;
    bool is_idle; /* Whatever its state says. */
    bool has_state_line;
    bool is_after_blank;
    enum java_state state;
    size_t carrier_frames; /* Those above the virtual thread that it carries, if it shows one. */
};

struct jstack {
    struct dump dump;
    struct thread thread;
    bool shows_threads;
    bool shows_thread_numbers;
    bool shortens_packages;
    struct buffer short_name;
    uint64_t hidden;
};

static bool contains_any(struct span text, const char *const *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (span_contains(text, parts[i]))
            return true;
    return false;
}

/* The JVM calls these threads runnable even while they have nothing to do. */
static bool is_housekeeper(struct span thread)
{
    static const char *const names[] = {
        "C1 CompilerThread", "C2 CompilerThread",   "Signal Dispatcher",        "Service Thread",
        "Attach Listener",   "Notification Thread", "Monitor Deflation Thread", "Sweeper thread",
    };
    return contains_any(thread, names, COUNT_OF(names));
}

/* And a thread that is blocked in one of these methods. Java 13 moved sockets to NioSocketImpl. */
static bool is_wait(struct span method)
{
    static const char *const waits[] = {
        "epollWait",
        "EPoll.wait",
        "sun.nio.ch.Net.accept",
        "NioSocketImpl.park",
        "NioSocketImpl.tryRead",
        "Reference.waitForReferencePendingList",
        "VirtualThread.parkOnCarrierThread",
        "VirtualThread.takeVirtualThreadListToUnblock",
    };
    return contains_any(method, waits, COUNT_OF(waits)) || span_ends(method, "socketAccept") ||
           span_ends(method, "socketRead0") ||
           (span_ends(method, "accept0") && span_contains(method, "Socket"));
}

static bool is_running(const struct thread *thread, bool has_frames)
{
    if (thread->is_idle || thread->state == JAVA_STATE_WAITING)
        return false;
    return thread->state == JAVA_STATE_RUNNABLE || has_frames;
}

/* A virtual thread is printed below its carrier, but runs on top of it. */
static void put_carrier_last(id_vec *frames, size_t carrier_frames)
{
    if (!carrier_frames)
        return;
    ids_reverse(frames->at, carrier_frames);
    ids_reverse(frames->at + carrier_frames, frames->count - carrier_frames);
    ids_reverse(frames->at, frames->count);
}

static void finish_thread(struct jstack *jstack)
{
    struct reading *reading = jstack->dump.reading;
    const struct thread *thread = &jstack->thread;
    if (thread->is_open && !thread->is_damaged) {
        put_carrier_last(&reading->frames, thread->carrier_frames);
        if (reading->options->keep_idle || is_running(thread, reading->frames.count > 0))
            reading_add(reading, WEIGHED(dump_take_sample(&jstack->dump), WHOLE(1)));
        else
            jstack->hidden++;
    }
    dump_discard(&jstack->dump);
    jstack->thread = (struct thread){0};
}

static void skip_thread(struct jstack *jstack, const char *cause, struct span text)
{
    if (!jstack->thread.is_damaged)
        reading_skip(jstack->dump.reading, "%s: '%.*s'", cause, SPAN_QUOTE(text));
    jstack->thread.is_damaged = true;
}

/* So that the threads of a pool share a root. */
static struct span without_number(struct span name)
{
    size_t dash = span_find_last(name, "-");
    bool is_numbered =
        dash != SPAN_NOT_FOUND && dash > 0 && span_all(span_from(name, dash + 1), is_digit);
    return is_numbered ? span_head(name, dash) : name;
}

static void begin_thread(struct jstack *jstack, const struct java_header *header)
{
    finish_thread(jstack);
    jstack->thread = (struct thread){
        .is_open = true, .is_idle = is_housekeeper(header->name), .state = header->state};
    if (jstack->shows_threads)
        buffer_add(&jstack->dump.root,
                   jstack->shows_thread_numbers ? header->name : without_number(header->name));
}

static void set_state(struct jstack *jstack, struct span word)
{
    struct thread *thread = &jstack->thread;
    if (!thread->is_open || thread->has_state_line || jstack->dump.reading->frames.count) {
        finish_thread(jstack);
        skip_thread(jstack, "a state has no thread's header above it", word);
    }
    thread->is_open = thread->has_state_line = true;
    thread->state = java_state_named(word);
    if (thread->state == JAVA_STATE_UNKNOWN)
        skip_thread(jstack, "a thread's state is unknown", word);
}

static void add_frame(struct jstack *jstack, struct span text)
{
    struct frame_facts frame;
    if (!java_parse_frame(text, &frame)) {
        skip_thread(jstack, "a frame is incomplete", text);
        return;
    }
    jstack->thread.is_idle |= is_wait(frame.name);
    if (jstack->shortens_packages) {
        buffer_clear(&jstack->short_name);
        buffer_add_short_packages(&jstack->short_name, frame.name);
        frame.name = buffer_span(&jstack->short_name);
    }
    dump_push(&jstack->dump, &frame);
}

static void read_thread_line(struct jstack *jstack, struct span text)
{
    struct span rest = text;
    struct span word = span_take_word(&rest);
    if (span_is(word, "at"))
        add_frame(jstack, rest);
    else if (span_is(text, "..."))
        jstack->dump.is_truncated = true;
    else if (span_starts(text, "Mounted virtual thread "))
        jstack->thread.carrier_frames = jstack->dump.reading->frames.count;
    /* Other output can land in the middle of a thread. After a blank line it follows the end. */
    else if (word.size && !span_is(word, "-") && jstack->thread.is_after_blank)
        finish_thread(jstack);
    jstack->thread.is_after_blank = !text.size;
}

static void read_line(struct jstack *jstack, struct span text)
{
    struct java_header header;
    struct span state;
    if (java_parse_header(text, &header))
        begin_thread(jstack, &header);
    else if (java_take_state(&text, &state))
        set_state(jstack, state);
    else if (jstack->thread.is_open)
        read_thread_line(jstack, text);
}

static rk_status read_jstack(struct reading *reading)
{
    struct jstack jstack = {
        .dump = dump_begin(reading),
        .shows_threads = !reading_option(reading, "no-include-tname"),
        .shows_thread_numbers = reading_option(reading, "include-tid"),
        .shortens_packages = reading_option(reading, "shorten-pkgs"),
    };
    bool ends_in_header = false;
    for (struct span line; reading_next_line(reading, &line);) {
        struct span text = span_trim(line);
        read_line(&jstack, text);
        ends_in_header = span_starts(text, "\"") && jstack.thread.state == JAVA_STATE_UNKNOWN;
    }
    if (ends_in_header)
        reading_skip(reading, "the last thread's header is incomplete");
    else
        finish_thread(&jstack);
    reading_note_idle(reading, jstack.hidden, "thread");
    profile_allocated(reading->profile, !jstack.short_name.failed);
    buffer_free(&jstack.short_name);
    return dump_end(&jstack.dump);
}

static enum bid bid_jstack(const struct head *head)
{
    bool is_after_header = false;
    for (struct span rest = text_part_of(head->lines); rest.size;) {
        struct span text = take_filled_line(&rest);
        struct span state;
        struct java_header header;
        if (is_after_header &&
            (java_take_state(&text, &state) || (span_starts(text, "at ") && span_ends(text, ")"))))
            return BID_LIKELY;
        is_after_header = java_parse_header(text, &header);
    }
    return BID_NONE;
}

const struct reader jstack_reader = {
    .name = "jstack",
    .summary = "Java thread dumps: jstack, jcmd, JMX and VisualVM",
    .options = "include-tid no-include-tname shorten-pkgs",
    .bid = bid_jstack,
    .read = read_jstack,
};
