#include "filter/names.h"

#include "util/demangle.h"
#include "util/short_name.h"

bool names_change(const rk_filter_options *options)
{
    return options->demangling == RK_DEMANGLE_ON || options->short_names || options->by_file ||
           options->by_line || options->annotate_kernel || options->annotate_jit ||
           options->annotate_inlined || options->annotate_wakers;
}

static const char *suffix_for(const rk_filter_options *options, struct location location,
                              struct function function)
{
    if (options->annotate_inlined && location.is_inlined)
        return "_[i]";
    if (options->annotate_kernel && function.kind == KIND_KERNEL)
        return "_[k]";
    if (options->annotate_jit && function.kind == KIND_JIT)
        return "_[j]";
    return "";
}

/* The length of a "module`" before a symbol, as DTrace and macOS write it. */
static size_t module_length(struct span name)
{
    size_t tick = span_find(name, "`");
    return tick == SPAN_NOT_FOUND ? 0 : tick + 1;
}

static void add_decoded(struct buffer *text, struct span name)
{
    struct span symbol = span_from(name, module_length(name));
    buffer_add(text, span_head(name, module_length(name)));
    if (!demangle(symbol, text))
        buffer_add(text, symbol);
}

/* Some formats know only where a function starts. */
static int64_t line_of(struct location location, struct function function)
{
    return location.line > 0 || location.address ? location.line : function.start_line;
}

/* The name may have come with its file or line, or have been given them by an earlier run. */
static void add_file(struct buffer *name, struct span file)
{
    struct span text = buffer_span(name);
    if (!file.size || span_contains(text, file.at))
        return;
    buffer_add_char(name, ' ');
    buffer_add(name, file);
}

static void add_line(struct buffer *name, int64_t line)
{
    char ending[24];
    snprintf(ending, sizeof ending, ":%jd", (intmax_t)line);
    struct span text = buffer_span(name);
    span_strip_suffix(&text, ")");
    if (line > 0 && !span_ends(text, ending))
        buffer_add_text(name, ending);
}

void name_location(struct buffer *name, const struct symbols *symbols, location_id id,
                   const rk_filter_options *options, struct buffer *scratch)
{
    struct location location = symbols_location(symbols, id);
    struct function function = symbols_function(symbols, location.function);
    struct span given = symbols_string(symbols, function.name);
    struct span bare = name_without_suffix(given);
    buffer_clear(name);
    buffer_clear(scratch);
    if (options->demangling == RK_DEMANGLE_ON)
        add_decoded(scratch, bare);
    else
        buffer_add(scratch, bare);
    buffer_add_short_name(name, buffer_span(scratch),
                          options->short_names ? NAME_NO_NAMESPACES : NAME_WHOLE);
    name->failed |= scratch->failed;
    if (options->by_file)
        add_file(name, symbols_string(symbols, function.file));
    if (options->by_line)
        add_line(name, line_of(location, function));
    if (bare.size < given.size)
        buffer_add(name, span_from(given, bare.size));
    else
        buffer_add_text(name, suffix_for(options, location, function));
}

static void check_granularity(rk_profile *profile, const rk_filter_options *options)
{
    const struct symbols *symbols = &profile->symbols;
    bool lacks_files = options->by_file;
    bool lacks_lines = options->by_line;
    for (location_id id = 1; (lacks_files || lacks_lines) && id < intern_count(&symbols->locations);
         id++) {
        struct location location = symbols_location(symbols, id);
        struct function function = symbols_function(symbols, location.function);
        lacks_files &= !function.file;
        lacks_lines &= line_of(location, function) <= 0;
    }
    if (lacks_files || lacks_lines)
        profile_note(
            profile,
            "--granularity %s changes nothing: this %s profile gives no %s apart from its names",
            lacks_files ? "file" : "line", profile->format,
            lacks_files ? "source files" : "line numbers");
}

static void suggest_demangling(rk_profile *profile)
{
    const struct symbols *symbols = &profile->symbols;
    struct buffer decoded = {0};
    for (function_id id = 1; id < intern_count(&symbols->functions); id++) {
        struct span name = symbols_string(symbols, symbols_function(symbols, id).name);
        struct span symbol = name_without_suffix(span_from(name, module_length(name)));
        if (looks_mangled(symbol) && (demangle_missing() || demangle(symbol, &decoded))) {
            profile_note(profile, "names such as %.*s look mangled; --demangle decodes them",
                         SPAN_QUOTE(name));
            break;
        }
    }
    profile_allocated(profile, !decoded.failed);
    buffer_free(&decoded);
}

rk_status check_names(rk_profile *profile, const rk_filter_options *options, rk_error *error)
{
    if (options->demangling == RK_DEMANGLE_ON && demangle_missing())
        return fail_with(error, RK_ERROR_ARGUMENT, "--demangle: %s", demangle_missing());
    if (options->demangling == RK_DEMANGLE_SUGGEST)
        suggest_demangling(profile);
    check_granularity(profile, options);
    return profile_check(profile, error);
}
