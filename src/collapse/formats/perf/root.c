#include "collapse/formats/perf/root.h"

#include "collapse/common/native_names.h"

static bool is_skip_after_name(const char *const *options, struct span name)
{
    for (const char *const *option = options; *option; option++) {
        struct span wanted = span_of(*option);
        if (span_strip_prefix(&wanted, "skip-after=") &&
            span_equal(name_without_arguments(wanted), name))
            return true;
    }
    return false;
}

/* Drops the callers of the named frame nearest the leaf, and says whether there was one. */
static bool skip_callers(struct parsed *parsed, size_t first_frame, const char *const *options)
{
    id_vec *frames = &parsed->frames;
    for (size_t i = first_frame; i < frames->count; i++) {
        if (is_skip_after_name(options, symbols_name(&parsed->symbols, frames->at[i]))) {
            frames->count = i + 1;
            return true;
        }
    }
    return false;
}

bool perf_push_root(struct parsed *parsed, size_t first_frame, const struct perf_header *header,
                    const struct perf_naming *naming, struct buffer *name)
{
    if (naming->skip_options && skip_callers(parsed, first_frame, naming->skip_options))
        return false;
    buffer_clear(name);
    buffer_add(name, header->comm.size ? header->comm : SPAN("[unnamed]"));
    buffer_replace(name, 0, ' ', '_');
    if (naming->shows_pid || naming->shows_tid) {
        buffer_add_char(name, '-');
        buffer_add(name, header->pid.size ? header->pid : SPAN("?"));
    }
    if (naming->shows_tid) {
        buffer_add_char(name, '/');
        buffer_add(name, header->tid.size ? header->tid : SPAN("?"));
    }
    parsed->failed |= name->failed;
    parsed_push_frame(parsed, symbols_add_named(&parsed->symbols, buffer_span(name)));
    return true;
}
