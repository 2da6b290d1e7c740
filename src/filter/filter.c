/* The stage's entry point: selects samples, edits their stacks, and says what was done. */
#include "filter/names.h"
#include "filter/rebuild.h"
#include "filter/selection.h"
#include "util/options.h"

static const rk_filter_options DEFAULTS = {.version = RK_FILTER_OPTIONS_VERSION};
static const struct options_type OPTIONS = {
    &DEFAULTS,
    sizeof DEFAULTS,
    {END_OF(rk_filter_options, merge_calls), END_OF(rk_filter_options, fold_cycles)}};

rk_status rk_filter_options_init(rk_filter_options *options, unsigned version)
{
    return options_init(&OPTIONS, options, version);
}

static bool selects(const rk_filter_options *options)
{
    return options->time || has_items(options->threads);
}

static bool changes_stacks(const rk_filter_options *options)
{
    return selects(options) || names_change(options) || has_items(options->labels) ||
           has_items(options->focus) || has_items(options->ignore) || has_items(options->base) ||
           has_items(options->hide) || has_items(options->rename) || options->fold_recursion ||
           options->fold_cycles || has_items(options->stop_at) || options->max_depth ||
           options->reverse || has_items(options->label_roots);
}

static void add_phrase(rk_profile *profile, const char *option, const char *value)
{
    struct buffer phrase = {0};
    buffer_printf(&phrase, "%s%s%s", option, value ? " " : "", value ? value : "");
    string_id id = symbols_add_string(&profile->symbols, buffer_span(&phrase));
    profile_allocated(profile, !phrase.failed && vec_push(&profile->selections, id));
    buffer_free(&phrase);
}

/* A picture lists whatever has made it differ from the recording. */
static void record_selections(rk_profile *profile, const rk_filter_options *options)
{
    const struct {
        const char *option;
        const char *const *values;
    } lists[] = {
        {"--time", (const char *const[]){options->time, NULL}},
        {"--thread", options->threads},
        {"--label", options->labels},
        {"--focus", options->focus},
        {"--ignore", options->ignore},
        {"--base", options->base},
        {"--hide", options->hide},
        {"--rename", options->rename},
        {"--stop-at", options->stop_at},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const char *const *value = lists[i].values; has_items(value); value++)
            add_phrase(profile, lists[i].option, *value);
    if (options->fold_recursion || options->fold_cycles)
        add_phrase(profile, options->fold_cycles ? "--fold-recursion=cycles" : "--fold-recursion",
                   NULL);
    if (options->reverse)
        add_phrase(profile, "--reverse", NULL);
    char depth[16];
    snprintf(depth, sizeof depth, "%d", options->max_depth);
    if (options->max_depth)
        add_phrase(profile, "--max-depth", depth);
}

static rk_status fail_empty(const rk_filter_options *options, enum filter_step step,
                            rk_error *error)
{
    const struct {
        const char *option;
        const char *const *values;
        const char *cause;
    } steps[] = {
        [STEP_LABEL] = {"--label", options->labels, "no sample has that label"},
        [STEP_FOCUS] = {"--focus", options->focus, "no stack has a frame that matches"},
        [STEP_IGNORE] = {"--ignore", options->ignore, "every stack has a frame that matches"},
        [STEP_BASE] = {"--base", options->base, "no stack has a frame of that name"},
        [STEP_HIDE] = {has_items(options->hide) ? "--hide" : "--rename",
                       has_items(options->hide) ? options->hide : options->rename,
                       "every frame matches"},
    };
    if (step == STEP_HIDE && has_items(options->hide) && has_items(options->rename))
        return fail_with(
            error, RK_ERROR_EMPTY,
            "--hide and --rename leave nothing: every frame is hidden, or loses its name");
    return fail_with(error, RK_ERROR_EMPTY, "%s '%s'%s leaves nothing: %s", steps[step].option,
                     steps[step].values[0], steps[step].values[1] ? " ..." : "", steps[step].cause);
}

/* `is_selected` has room for every sample if there is a selection, and is NULL otherwise. */
static rk_status apply_rules(struct frame_rules *rules, bool *is_selected, rk_error *error)
{
    rk_profile *profile = rules->profile;
    const rk_filter_options *options = rules->options;
    if (is_selected)
        TRY(select_samples(is_selected, profile, options, error));
    enum filter_step furthest = rebuild_profile(rules, is_selected);
    profile->is_reshaped |= options->reverse || has_items(options->base) ||
                            has_items(options->hide) || has_items(options->stop_at) ||
                            options->max_depth || options->fold_cycles;
    record_selections(profile, options);
    TRY(rules->status);
    TRY(profile_check(profile, error));
    return furthest == STEP_COUNT ? RK_OK : fail_empty(options, furthest, error);
}

static rk_status change_stacks(rk_profile *profile, const rk_filter_options *options,
                               rk_error *error)
{
    bool *is_selected = selects(options) ? array_new(profile->samples.count, sizeof(bool)) : NULL;
    if (selects(options) && !is_selected)
        return fail_memory(error);
    struct frame_rules rules;
    rk_status status = frame_rules_init(&rules, profile, options, error);
    if (status == RK_OK)
        status = apply_rules(&rules, is_selected, error);
    frame_rules_free(&rules);
    free(is_selected);
    return status;
}

static rk_status merge_calls(rk_profile *profile, rk_error *error)
{
    uint32_t *order = profile_steps_by_lane(profile);
    if (!order)
        return fail_memory(error);
    for (size_t i = 1; i < profile->steps.count; i++) {
        const struct step *previous = &profile->steps.at[order[i - 1]];
        struct step *step = &profile->steps.at[order[i]];
        if (profile_step_follows_at_once(profile, order[i - 1], order[i]))
            step->continues = (uint32_t)stacks_shared_names(
                &profile->stacks, &profile->symbols, profile->samples.at[previous->sample].stack,
                profile->samples.at[step->sample].stack);
    }
    free(order);
    return RK_OK;
}

rk_status rk_filter(rk_profile *profile, const rk_filter_options *options, rk_error *error)
{
    rk_filter_options copy;
    TRY(options_copy(&OPTIONS, &copy, options, error));
    options = &copy;
    TRY(check_enum((int)options->demangling, RK_DEMANGLE_ON, "rk_demangling", error));
    if (options->max_depth < 0)
        return fail_with(error, RK_ERROR_ARGUMENT, "the greatest depth cannot be negative");
    TRY(check_names(profile, options, error));
    if (changes_stacks(options))
        TRY(change_stacks(profile, options, error));
    return options->merge_calls && profile->is_chart ? merge_calls(profile, error) : RK_OK;
}
