#include "layout/palette.h"

#include "util/regex.h"
#include "util/resource.h"
#include "util/settings_file.h"
#include "util/vec.h"

extern const struct resource builtin_palettes[];

#define SIGNATURE "rekindle-palette"

/* base + range * v[variable], rounded down */
struct channel {
    int base;
    int range;
    int variable;
};

struct ramp {
    struct span name; /* Only valid while parsing. */
    struct channel channels[3];
};

/* Has either a pattern, for a function's name or its file, or a kind. */
struct rule {
    struct regex *pattern;
    bool is_of_file;
    enum function_kind kind;
    size_t ramp;
};

struct rk_palette {
    VEC(struct ramp) ramps;
    VEC(struct rule) rules;
    size_t otherwise;
    bool has_otherwise;
    struct gradient background;
};

bool gradient_parse(struct span text, struct gradient *gradient)
{
    const struct {
        const char *name;
        struct gradient gradient;
    } named[] = {
        {"yellow", {RGB(0xeeeeee), RGB(0xeeeeb0)}}, {"blue", {RGB(0xeeeeee), RGB(0xe0e0ff)}},
        {"green", {RGB(0xeef2ee), RGB(0xe0ffe0)}},  {"grey", {RGB(0xf8f8f8), RGB(0xe8e8e8)}},
        {"gray", {RGB(0xf8f8f8), RGB(0xe8e8e8)}},
    };
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        *gradient = named[i].gradient;
        if (span_is(text, named[i].name))
            return true;
    }
    return color_parse(text, &gradient->top) && color_parse(text, &gradient->bottom);
}

/* "80", "80+60*v1" or "240-60*v1" */
static bool parse_channel(struct span text, struct channel *channel)
{
    uint64_t base = 0;
    uint64_t range = 0;
    uint64_t variable = 1;
    bool falls = span_contains(text, "-");
    if (!span_to_unsigned(span_take(&text, falls ? '-' : '+'), &base) || base > UINT8_MAX)
        return false;
    if (text.size && !(span_to_unsigned(span_take(&text, '*'), &range) &&
                       span_strip_prefix(&text, "v") && span_to_unsigned(text, &variable)))
        return false;
    *channel = (struct channel){(int)base, (int)(range & UINT8_MAX) * (falls ? -1 : 1),
                                (int)(variable & 3) - 1};
    return range <= (falls ? base : UINT8_MAX - base) && variable >= 1 && variable <= 3;
}

static rk_status add_ramp(rk_palette *palette, struct span words, rk_error *error)
{
    struct ramp ramp = {.name = span_take_word(&words)};
    for (size_t i = 0; i < COUNT_OF(ramp.channels); i++) {
        struct span word = span_take_word(&words);
        if (!parse_channel(word, &ramp.channels[i]))
            return fail_with(error, RK_ERROR_DATA,
                             "'%.*s' is not a channel within 0 to 255, such as 80+60*v1",
                             SPAN_QUOTE(word));
    }
    return vec_push(&palette->ramps, ramp) ? RK_OK : fail_memory(error);
}

static const struct resource *find_builtin(struct span name)
{
    for (const struct resource *builtin = builtin_palettes; builtin->name; builtin++)
        if (span_is(name, builtin->name))
            return builtin;
    return NULL;
}

/* A ramp that the file has not defined is the first of the built-in palette of that name. */
static rk_status find_ramp(rk_palette *palette, struct span name, size_t *ramp, rk_error *error)
{
    for (*ramp = 0; *ramp < palette->ramps.count; ++*ramp)
        if (span_equal(palette->ramps.at[*ramp].name, name))
            return RK_OK;
    const struct resource *builtin = find_builtin(name);
    struct settings_file file = {.rest = builtin ? builtin->text : SPAN("")};
    for (struct span line; settings_next_line(&file, &line);)
        if (span_is(span_take_word(&line), "ramp"))
            return add_ramp(palette, line, error);
    return fail_with(error, RK_ERROR_DATA, "no ramp is called '%.*s'", SPAN_QUOTE(name));
}

static rk_status add_rule(rk_palette *palette, struct span words, bool is_of_file, rk_error *error)
{
    struct rule rule = {.is_of_file = is_of_file};
    TRY(find_ramp(palette, span_take_word(&words), &rule.ramp, error));
    if (!vec_reserve(&palette->rules, palette->rules.count + 1))
        return fail_memory(error);
    TRY(regex_compile(&rule.pattern, words, error));
    palette->rules.at[palette->rules.count++] = rule;
    return RK_OK;
}

static rk_status add_kind_rule(rk_palette *palette, struct span words, rk_error *error)
{
    struct rule rule = {0};
    TRY(find_ramp(palette, span_take_word(&words), &rule.ramp, error));
    rule.kind = span_is(words, "kernel")  ? KIND_KERNEL
                : span_is(words, "jit")   ? KIND_JIT
                : span_is(words, "waker") ? KIND_WAKER
                                          : KIND_PLAIN;
    if (rule.kind == KIND_PLAIN)
        return fail_with(error, RK_ERROR_DATA, "'%.*s' is not kernel, jit or waker",
                         SPAN_QUOTE(words));
    return vec_push(&palette->rules, rule) ? RK_OK : fail_memory(error);
}

static rk_status parse_line(rk_palette *palette, struct span line, rk_error *error)
{
    struct span keyword = span_take_word(&line);
    if (span_starts(keyword, "#"))
        return RK_OK;
    if (span_is(keyword, SIGNATURE))
        return span_is(line, "1")
                   ? RK_OK
                   : fail_with(error, RK_ERROR_DATA,
                               "palette version '%.*s' needs a later rekindle", SPAN_QUOTE(line));
    if (span_is(keyword, "ramp"))
        return add_ramp(palette, line, error);
    if (span_is(keyword, "rule") || span_is(keyword, "file"))
        return add_rule(palette, line, span_is(keyword, "file"), error);
    if (span_is(keyword, "kind"))
        return add_kind_rule(palette, line, error);
    if (span_is(keyword, "otherwise")) {
        palette->has_otherwise = true;
        return find_ramp(palette, line, &palette->otherwise, error);
    }
    if (!span_is(keyword, "background"))
        return fail_with(error, RK_ERROR_DATA,
                         "'%.*s' is not ramp, rule, file, kind, otherwise or background",
                         SPAN_QUOTE(keyword));
    if (!gradient_parse(line, &palette->background))
        return fail_with(error, RK_ERROR_DATA, "'%.*s' is not a background", SPAN_QUOTE(line));
    return RK_OK;
}

static rk_status parse_palette(rk_palette *palette, struct settings_file file, rk_error *error)
{
    TRY(settings_check_text(&file, error));
    gradient_parse(SPAN("grey"), &palette->background);
    struct span line = {0};
    if (!settings_next_line(&file, &line) || !span_starts(span_trim(line), SIGNATURE))
        return fail_with(error, RK_ERROR_DATA, "%s: a palette starts with '" SIGNATURE " 1'",
                         file.name);
    do
        TRY(settings_locate(&file, parse_line(palette, span_trim(line), error), error));
    while (settings_next_line(&file, &line));
    if (!palette->has_otherwise)
        return fail_with(error, RK_ERROR_DATA, "%s: the line 'otherwise RAMP' is missing",
                         file.name);
    return RK_OK;
}

rk_status rk_palette_parse(rk_palette **palette, const char *text, size_t size, const char *name,
                           rk_error *error)
{
    *palette = calloc(1, sizeof **palette);
    if (!*palette)
        return fail_memory(error);
    rk_status status =
        parse_palette(*palette, (struct settings_file){{text, size}, name, 0}, error);
    if (status != RK_OK) {
        rk_palette_free(*palette);
        *palette = NULL;
    }
    return status;
}

rk_status rk_palette_builtin(rk_palette **palette, const char *name, rk_error *error)
{
    const struct resource *builtin = find_builtin(span_of(name));
    *palette = NULL;
    if (!builtin)
        return fail_with(error, RK_ERROR_ARGUMENT, "no palette is called '%s'", name);
    return rk_palette_parse(palette, builtin->text.at, builtin->text.size, name, error);
}

const char *rk_palette_name(size_t index)
{
    const struct resource *builtin = builtin_palettes;
    for (; builtin->name && index; index--)
        builtin++;
    return builtin->name;
}

void rk_palette_free(rk_palette *palette)
{
    if (!palette)
        return;
    for (size_t i = 0; i < palette->rules.count; i++)
        regex_free(palette->rules.at[i].pattern);
    vec_free(&palette->rules);
    vec_free(&palette->ramps);
    free(palette);
}

rk_status palette_ramp_for(const rk_palette *palette, const struct described_name *frame,
                           size_t *ramp, rk_error *error)
{
    *ramp = palette->otherwise;
    for (size_t i = 0; i < palette->rules.count; i++) {
        const struct rule *rule = &palette->rules.at[i];
        bool matches = !rule->pattern && rule->kind == frame->kind;
        if (rule->pattern && (!rule->is_of_file || frame->file.size))
            TRY(regex_test(rule->pattern, rule->is_of_file ? frame->file : frame->name, &matches,
                           error));
        if (matches) {
            *ramp = rule->ramp;
            break;
        }
    }
    return RK_OK;
}

static uint8_t level(struct channel channel, struct shade shade)
{
    return (uint8_t)(channel.base + (int)(channel.range * shade.v[channel.variable]));
}

struct color palette_color(const rk_palette *palette, size_t ramp, struct shade shade)
{
    const struct channel *channels = palette->ramps.at[ramp].channels;
    return (struct color){level(channels[0], shade), level(channels[1], shade),
                          level(channels[2], shade)};
}

struct gradient palette_background(const rk_palette *palette)
{
    return palette->background;
}
