#include "collapse/formats/perf_data/notes.h"

enum { MOST_MODULES_LISTED = 6 };

/* Nearly every system has a stripped library in a few samples, which is not worth a note. */
#define SMALLEST_STRIPPED_SHARE 0.01

enum cause { CAUSE_STRIPPED, CAUSE_MISSING, CAUSE_REPLACED, CAUSE_KERNEL, CAUSE_JIT };

static const struct {
    const char *label;
    const char *advice;
} CAUSES[] = {
    {", stripped", "install the debug symbols of what is stripped"},
    {", not found", "give --reader-option symfs=DIR for another machine's files"},
    {", not the recorded build",
     "restore the recorded build, or give its root as --reader-option symfs=DIR"},
    {"", "for the kernel, record and read on one machine with kernel.kptr_restrict=0"},
    {"", "have the JIT write its map, as node --perf-basic-prof does, or run perf inject --jit"},
};

static enum cause cause_of(const struct module *module)
{
    if (module->identity.kind != MODULE_BINARY)
        return module->identity.kind == MODULE_JIT ? CAUSE_JIT : CAUSE_KERNEL;
    enum binary_state state = module->binary ? binary_state(module->binary) : BINARY_MISSING;
    return state == BINARY_FOUND     ? CAUSE_STRIPPED
           : state == BINARY_MISSING ? CAUSE_MISSING
                                     : CAUSE_REPLACED;
}

static int by_unnamed_weight(const void *first, const void *second)
{
    const struct module *a = *(const struct module *const *)first;
    const struct module *b = *(const struct module *const *)second;
    return a->unnamed_weight != b->unnamed_weight
               ? COMPARE(b->unnamed_weight, a->unnamed_weight)
               : span_compare(a->identity.path, b->identity.path);
}

static void add_modules(struct buffer *text, const struct module *const *modules, size_t count,
                        double total)
{
    unsigned causes = 0;
    for (size_t i = 0; i < MIN(count, MOST_MODULES_LISTED); i++) {
        enum cause cause = cause_of(modules[i]);
        bool can_tell = !binary_support_missing() || cause >= CAUSE_KERNEL;
        buffer_printf(text, "%s%.*s (", i ? ", " : "",
                      SPAN_QUOTE(span_base_name(modules[i]->identity.path)));
        buffer_add_percent(text, modules[i]->unnamed_weight, total, 1);
        buffer_printf(text, "%s)", can_tell ? CAUSES[cause].label : "");
        causes |= (unsigned)can_tell << cause;
    }
    if (count > MOST_MODULES_LISTED)
        buffer_printf(text, " and %zu more", count - MOST_MODULES_LISTED);
    if (binary_support_missing())
        buffer_printf(text, "; %s", binary_support_missing());
    for (size_t i = 0; i < COUNT_OF(CAUSES); i++)
        if (causes >> i & 1)
            buffer_printf(text, "; %s", CAUSES[i].advice);
}

static void note_unnamed_modules(struct reading *reading, const struct module_table *modules,
                                 double total)
{
    VEC(const struct module *) listed = {0};
    for (size_t i = 0; i < modules->list.count; i++) {
        const struct module *module = modules->list.at[i];
        if (module &&
            module->unnamed_weight >
                (cause_of(module) == CAUSE_STRIPPED ? total * SMALLEST_STRIPPED_SHARE : 0))
            profile_allocated(reading->profile, vec_push(&listed, module));
    }
    vec_sort(&listed, by_unnamed_weight);
    struct buffer text = {0};
    add_modules(&text, listed.at, listed.count, total);
    if (listed.count)
        reading_note(reading, "samples have frames without symbols in %s", buffer_text(&text));
    profile_allocated(reading->profile, !text.failed);
    buffer_free(&text);
    vec_free(&listed);
}

static void note_losses(struct reading *reading, const struct replay *replay)
{
    uint64_t lost = MAX(replay->lost_records, replay->lost_samples);
    if (!lost)
        return;
    struct buffer share = {0};
    buffer_add_percent(&share, (double)lost, (double)lost + (double)replay->samples, 1);
    reading_note(reading,
                 "perf lost %ju sample%s (%s) while recording; give it a larger -m or a lower -F",
                 (uintmax_t)lost, lost == 1 ? "" : "s", buffer_text(&share));
    profile_allocated(reading->profile, !share.failed);
    buffer_free(&share);
}

void note_what_is_missing(struct reading *reading, const struct replay *replay, double total_weight)
{
    const struct perf_file *file = &replay->file;
    if (file->is_unfinished || file->lacks_features)
        reading_note(reading, "%s; its last samples and its build ids may be missing",
                     file->is_unfinished ? "perf did not finish this recording"
                                         : "the file has been cut short");
    note_losses(reading, replay);
    if (replay->samples_of_32_bits)
        reading_note(reading,
                     "%ju samples of 32-bit programs were not unwound; for those, run: perf script "
                     "-i FILE | rekindle",
                     (uintmax_t)replay->samples_of_32_bits);
    note_unnamed_modules(reading, &replay->machine.modules, total_weight);
}
