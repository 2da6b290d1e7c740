/* Applies the filters to every sample, and keeps a chart's calls true. */
#include "filter/stack_filter.h"
#include "model/rewrite.h"
#include "util/options.h"

static const rk_filter_options DEFAULTS = {.version = RK_FILTER_OPTIONS_VERSION};
static const struct options_type OPTIONS = {
    &DEFAULTS, sizeof DEFAULTS, {END_OF(rk_filter_options, merge_calls)}};

rk_status rk_filter_options_init(rk_filter_options *options, unsigned version)
{
    return options_init(&OPTIONS, options, version);
}

struct filter {
    struct frame_rules rules;
    struct rewrite rewrite;
    struct filtered current;
    struct filtered previous;
};

static bool changes_stacks(const rk_filter_options *options)
{
    return has_items(options->labels) || options->by_line || options->annotate_kernel ||
           options->annotate_jit || options->annotate_inlined || options->annotate_wakers ||
           has_items(options->focus) || has_items(options->ignore) || has_items(options->base) ||
           has_items(options->hide) || has_items(options->rename) || options->fold_recursion ||
           options->reverse || has_items(options->label_roots);
}

/* A sample's context, marker and join hold only as far as their frames are left. */
static struct sample filtered_sample(rk_profile *profile, struct sample old,
                                     const struct filtered *filtered)
{
    const id_vec *frames = &filtered->frames;
    const uint32_t *origins = filtered->origins.at;
    struct sample sample = {.labels = old.labels, .lane = old.lane};
    sample.stack = stacks_add(&profile->stacks, EMPTY_STACK, frames->at, frames->count);
    while (sample.context < MIN(frames->count, UINT16_MAX) &&
           (origins[sample.context] < old.context || origins[sample.context] == ORIGIN_ADDED))
        sample.context++;
    sample.is_truncated = old.is_truncated && sample.context < frames->count &&
                          origins[sample.context] == old.context;
    for (size_t i = 0; old.join && i < frames->count; i++)
        if (frame_is_guessed(frames->at[i]))
            sample.join = old.join;
    return sample;
}

/* Returns the furthest step that any sample with weight got to. */
static enum filter_step filter_samples(struct filter *filter)
{
    struct rewrite *rewrite = &filter->rewrite;
    enum filter_step furthest = STEP_LABEL;
    bool has_weight = false;
    for (sample_id id = 0; id < rewrite->old_sample_count; id++) {
        struct sample old = rewrite->old_samples[id];
        enum filter_step step =
            filter_stack(&filter->rules, &rewrite->old_stacks, old, &filter->current);
        if (step >= STEP_HIDE)
            rewrite_keep(rewrite, id, filtered_sample(rewrite->profile, old, &filter->current));
        struct weights weights = profile_weights(rewrite->profile, id);
        if (weights.weight || weights.baseline) {
            has_weight = true;
            furthest = MAX(furthest, step);
        }
    }
    return has_weight ? furthest : STEP_COUNT;
}

/* A frame is the same call as before if it comes from the same place among those that continued. */
static uint32_t calls_continued(const struct filtered *previous, const struct filtered *current,
                                uint32_t continued)
{
    uint32_t count = 0;
    for (; count < MIN(previous->frames.count, current->frames.count); count++) {
        uint32_t origin = current->origins.at[count];
        bool is_same = origin == ORIGIN_ADDED
                           ? current->frames.at[count] == previous->frames.at[count]
                           : origin < continued;
        if (!is_same || origin != previous->origins.at[count])
            break;
    }
    return count;
}

static void filter_steps(struct filter *filter)
{
    const struct rewrite *rewrite = &filter->rewrite;
    rk_profile *profile = rewrite->profile;
    uint32_t *order = profile_steps_by_lane(profile);
    uint32_t continued = 0; /* Through all the steps since the last one that was kept. */
    for (size_t i = 0; profile_allocated(profile, order) && i < profile->steps.count; i++) {
        struct step *step = &profile->steps.at[order[i]];
        if (i && step->lane != profile->steps.at[order[i - 1]].lane)
            filter->previous.frames.count = 0;
        continued = MIN(continued, step->continues);
        if (filter_stack(&filter->rules, &rewrite->old_stacks, rewrite->old_samples[step->sample],
                         &filter->current) < STEP_HIDE)
            continue;
        step->continues = calls_continued(&filter->previous, &filter->current, continued);
        continued = UINT32_MAX;
        struct filtered spare = filter->previous;
        filter->previous = filter->current;
        filter->current = spare;
    }
    free(order);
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

static rk_status rewrite_profile(struct filter *filter, rk_profile *profile, rk_error *error)
{
    if (!rewrite_begin(&filter->rewrite, profile))
        return profile_check(profile, error);
    enum filter_step furthest = filter_samples(filter);
    filter_steps(filter);
    rewrite_finish(&filter->rewrite);
    const rk_filter_options *options = filter->rules.options;
    profile->is_reshaped |=
        options->reverse || has_items(options->base) || has_items(options->hide);
    TRY(filter->rules.status);
    TRY(profile_check(profile, error));
    return furthest == STEP_COUNT ? RK_OK : fail_empty(filter->rules.options, furthest, error);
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
    if (changes_stacks(options)) {
        struct filter filter = {0};
        rk_status status = frame_rules_init(&filter.rules, profile, options, error);
        if (status == RK_OK)
            status = rewrite_profile(&filter, profile, error);
        frame_rules_free(&filter.rules);
        filtered_free(&filter.current);
        filtered_free(&filter.previous);
        TRY(status);
    }
    return options->merge_calls ? merge_calls(profile, error) : RK_OK;
}
