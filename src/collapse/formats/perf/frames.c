#include "collapse/formats/perf/frames.h"

#include "collapse/common/native_names.h"

/* JIT code can make endless distinct lines, so a cache this full starts again. */
enum { MOST_CACHED_LINES = 128 * 1024 };

#define UNKNOWN "[unknown]"

void frame_cache_free(struct frame_cache *cache)
{
    intern_free(&cache->lines);
    vec_free(&cache->frames_of_line);
    vec_free(&cache->locations);
    buffer_free(&cache->name);
}

static bool is_unknown(struct span text)
{
    return !text.size || span_is(text, UNKNOWN);
}

static bool is_kernel_module(struct span module)
{
    struct span file = span_base_name(module);
    return (span_starts(module, "[") && !is_unknown(module)) || span_ends(file, "vmlinux") ||
           span_starts(file, "vmlinux-") || span_ends(file, ".ko") || span_contains(file, ".ko.");
}

static bool is_jit_module(struct span module)
{
    struct span file = span_base_name(module);
    return (span_starts(file, "perf-") && span_ends(file, ".map")) ||
           (span_starts(file, "jitted-") && span_ends(file, ".so"));
}

/* One line being turned into locations. */
struct line_job {
    struct frame_cache *cache;
    const struct perf_frame *frame;
    const struct perf_naming *naming;
    struct parsed *parsed;
};

/* Adds a location with the name that is in the cache's buffer. */
static void add_location(const struct line_job *job, bool is_inlined)
{
    struct frame_cache *cache = job->cache;
    struct symbols *symbols = &job->parsed->symbols;
    struct span module = job->frame->module;
    bool is_marked_inlined = span_is(module, "inlined");
    buffer_replace(&cache->name, 0, ';', ':');

    struct function function = {.name = symbols_add_string(symbols, buffer_span(&cache->name))};
    if (!is_unknown(module) && !is_marked_inlined)
        function.module = symbols_add_string(symbols, module);
    function.kind = is_kernel_module(module) ? KIND_KERNEL
                    : is_jit_module(module)  ? KIND_JIT
                                             : KIND_PLAIN;
    struct location location = {
        .function = symbols_add_function(symbols, function),
        .address = job->naming->keeps_addresses ? job->frame->address : 0,
        .is_inlined = is_inlined || is_marked_inlined,
    };
    if (cache->name.failed || !vec_push(&cache->locations, symbols_add_location(symbols, location)))
        job->parsed->failed = true;
    buffer_clear(&cache->name);
}

static void add_unknown(const struct line_job *job)
{
    struct buffer *name = &job->cache->name;
    struct span module = job->frame->module;
    buffer_add_char(name, '[');
    buffer_add(name, is_unknown(module) ? SPAN("unknown") : span_base_name(module));
    if (job->naming->shows_addresses)
        buffer_printf(name, " <%jx>", (uintmax_t)job->frame->address);
    buffer_add_char(name, ']');
    add_location(job, false);
}

static void add_symbol(const struct line_job *job)
{
    struct buffer *name = &job->cache->name;
    struct span chain = job->frame->symbol;
    for (bool is_inlined = false; chain.size; is_inlined = true) {
        struct span part = name_without_arguments(name_take_caller(&chain));
        if (job->cache->is_java && span_contains(part, "/"))
            span_strip_prefix(&part, "L");
        buffer_add_native_name(name, part, job->naming->keeps_rust_escapes);
        if (is_inlined && !span_ends(part, "_[i]"))
            buffer_add_text(name, "_[i]");
        add_location(job, is_inlined);
    }
}

/* False if the module is not on this machine, or knows nothing of the address. */
static bool add_looked_up(const struct line_job *job)
{
    struct span names = addr2line_look_up(job->naming->inliner, job->frame);
    bool is_found = names.size > 0;
    while (names.size) {
        buffer_add(&job->cache->name, span_take(&names, '\n'));
        add_location(job, false);
    }
    return is_found;
}

static const struct line_frames *push_line(const struct frame_cache *cache, uint32_t line,
                                           struct parsed *parsed)
{
    const struct line_frames *frames = &cache->frames_of_line.at[line];
    for (uint32_t i = 0; i < frames->count; i++)
        parsed_push_frame(parsed, cache->locations.at[frames->first + i]);
    return frames;
}

const struct line_frames *frame_cache_push_known(const struct frame_cache *cache, struct span line,
                                                 struct parsed *parsed)
{
    uint32_t id = intern_find(&cache->lines, line);
    return id ? push_line(cache, id, parsed) : NULL;
}

const struct line_frames *frame_cache_push_new(struct frame_cache *cache, struct span line,
                                               const struct perf_frame *frame,
                                               const struct perf_naming *naming,
                                               struct parsed *parsed)
{
    if (intern_count(&cache->lines) > MOST_CACHED_LINES)
        frame_cache_free(cache);
    struct line_job job = {cache, frame, naming, parsed};
    size_t first = cache->locations.count;
    if (!naming->inliner || !add_looked_up(&job)) {
        if (is_unknown(frame->symbol))
            add_unknown(&job);
        else
            add_symbol(&job);
        if (!parsed->failed)
            ids_reverse(cache->locations.at + first, cache->locations.count - first);
    }

    uint32_t id = 0;
    if (!vec_extend(&cache->frames_of_line, intern_count(&cache->lines) + 1) ||
        !(id = intern_add(&cache->lines, line))) {
        parsed->failed = true;
        return NULL;
    }
    cache->frames_of_line.at[id] = (struct line_frames){
        .first = (uint32_t)first,
        .count = (uint32_t)(cache->locations.count - first),
        .is_cut_marker = frame->address == UINT64_MAX && is_unknown(frame->symbol),
    };
    return push_line(cache, id, parsed);
}
