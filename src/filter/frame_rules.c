#include "filter/frame_rules.h"

static rk_status add_patterns(struct frame_rules *rules, const char *const *texts,
                              enum filter_step step)
{
    for (; has_items(texts); texts++) {
        struct pattern pattern = {.step = step};
        struct span text = span_of(*texts);
        if (step == STEP_COUNT) {
            /* The last "=", since patterns have more use for one than names do. */
            size_t equals = span_find_last(text, "=");
            if (equals == SPAN_NOT_FOUND)
                return fail_with(rules->error, RK_ERROR_ARGUMENT,
                                 "--rename takes PATTERN=TEXT, not '%s'", *texts);
            pattern.replacement = span_from(text, equals + 1);
            text = span_head(text, equals);
        }
        if (!vec_reserve(&rules->patterns, rules->patterns.count + 1))
            return fail_memory(rules->error);
        TRY(regex_compile(&pattern.regex, text, rules->error));
        rules->patterns.at[rules->patterns.count++] = pattern;
    }
    return RK_OK;
}

rk_status frame_rules_init(struct frame_rules *rules, rk_profile *profile,
                           const rk_filter_options *options, rk_error *error)
{
    *rules = (struct frame_rules){.profile = profile, .options = options, .error = error};
    TRY(add_patterns(rules, options->focus, STEP_FOCUS));
    TRY(add_patterns(rules, options->ignore, STEP_IGNORE));
    TRY(add_patterns(rules, options->hide, STEP_HIDE));
    return add_patterns(rules, options->rename, STEP_COUNT);
}

void frame_rules_free(struct frame_rules *rules)
{
    for (size_t i = 0; i < rules->patterns.count; i++)
        regex_free(rules->patterns.at[i].regex);
    vec_free(&rules->patterns);
    vec_free(&rules->rulings);
    buffer_free(&rules->name);
    buffer_free(&rules->renamed);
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

/* Leaves the name, with its line and suffix, in rules->name. */
static void annotate(struct frame_rules *rules, location_id id, bool is_waker)
{
    const struct symbols *symbols = &rules->profile->symbols;
    struct location location = symbols_location(symbols, id);
    struct function function = symbols_function(symbols, location.function);
    struct span name = symbols_string(symbols, function.name);
    struct span bare = name_without_suffix(name);
    buffer_clear(&rules->name);
    buffer_add(&rules->name, bare);
    if (rules->options->by_line && location.line > 0)
        buffer_printf(&rules->name, ":%jd", (intmax_t)location.line);
    if (bare.size < name.size)
        buffer_add(&rules->name, span_from(name, bare.size));
    else
        buffer_add_text(&rules->name, suffix_for(rules->options, location, function));
    if (is_waker && !span_is(name, "--") && !span_ends(name, "_[w]"))
        buffer_add_text(&rules->name, "_[w]");
}

/* Pictures hide suffixes, so a name copied from one has none. */
static bool is_base(const rk_filter_options *options, struct span name)
{
    for (const char *const *base = options->base; has_items(base); base++)
        if (span_is(name, *base) || span_is(name_without_suffix(name), *base))
            return true;
    return false;
}

static rk_status apply_pattern(struct frame_rules *rules, const struct pattern *pattern,
                               struct ruling *ruling)
{
    struct span name = buffer_span(&rules->name);
    if (pattern->step != STEP_COUNT) {
        bool *matches = &ruling->matches[pattern->step];
        return *matches ? RK_OK : regex_test(pattern->regex, name, matches, rules->error);
    }
    buffer_clear(&rules->renamed);
    TRY(regex_replace(pattern->regex, name, pattern->replacement, &rules->renamed, rules->error));
    buffer_clear(&rules->name);
    buffer_add(&rules->name, buffer_span(&rules->renamed));
    ruling->matches[STEP_HIDE] |= rules->name.size == 0;
    return RK_OK;
}

static rk_status reach_ruling(struct frame_rules *rules, location_id location, bool is_waker,
                              struct ruling *ruling)
{
    struct symbols *symbols = &rules->profile->symbols;
    annotate(rules, location, is_waker);
    ruling->starts_waker =
        rules->options->annotate_wakers && span_is(buffer_span(&rules->name), "--");
    ruling->matches[STEP_BASE] = is_base(rules->options, buffer_span(&rules->name));
    for (size_t i = 0; i < rules->patterns.count; i++)
        TRY(apply_pattern(rules, &rules->patterns.at[i], ruling));
    ruling->result = symbols_rename(symbols, location, buffer_span(&rules->name));
    ruling->name = symbols_name_id(symbols, ruling->result);
    ruling->is_known = true;
    return rules->name.failed ? fail_memory(rules->error) : RK_OK;
}

struct ruling frame_rules_judge(struct frame_rules *rules, location_id location, bool is_waker)
{
    size_t index = (size_t)location * 2 + is_waker;
    if (rules->status == RK_OK && !vec_extend(&rules->rulings, index + 1))
        rules->status = fail_memory(rules->error);
    if (rules->status != RK_OK)
        return (struct ruling){0};
    if (!rules->rulings.at[index].is_known)
        rules->status = reach_ruling(rules, location, is_waker, &rules->rulings.at[index]);
    return rules->rulings.at[index];
}
