#include "filter/stack_filter.h"

#include "filter/labels.h"

#define NOT_FOUND SIZE_MAX

void filtered_free(struct filtered *filtered)
{
    vec_free(&filtered->frames);
    vec_free(&filtered->origins);
    buffer_free(&filtered->scratch);
}

/* The steps that keep or drop a whole stack. Also finds where a kept one starts. */
static enum filter_step select_stack(struct frame_rules *rules, const id_vec *frames, size_t *start)
{
    const rk_filter_options *options = rules->options;
    bool is_focused = !has_items(options->focus);
    bool is_ignored = false;
    bool is_waker = false;
    size_t base = NOT_FOUND;
    for (size_t i = 0; i < frames->count; i++) {
        struct ruling ruling = frame_rules_judge(rules, frame_location(frames->at[i]), is_waker);
        is_waker |= ruling.starts_waker;
        is_focused |= ruling.matches[STEP_FOCUS];
        is_ignored |= ruling.matches[STEP_IGNORE];
        if (ruling.matches[STEP_BASE] && (base == NOT_FOUND || !options->base_outermost))
            base = i;
    }
    *start = base == NOT_FOUND ? 0 : base;
    if (!is_focused)
        return STEP_FOCUS;
    if (is_ignored)
        return STEP_IGNORE;
    return base == NOT_FOUND && has_items(options->base) ? STEP_BASE : STEP_COUNT;
}

static void edit_frames(struct frame_rules *rules, struct filtered *filtered, size_t start)
{
    frame_id *frames = filtered->frames.at;
    size_t kept = 0;
    string_id last_name = 0;
    bool is_waker = false;
    for (size_t i = 0; i < filtered->frames.count; i++) {
        frame_id guessed = frames[i] & FRAME_GUESSED;
        struct ruling ruling = frame_rules_judge(rules, frame_location(frames[i]), is_waker);
        is_waker |= ruling.starts_waker;
        if (i < start || ruling.matches[STEP_HIDE])
            continue;
        if (rules->options->fold_recursion && kept && ruling.name == last_name) {
            /* One recorded call of the function makes the folded frame a recorded one. */
            frames[kept - 1] &= ~FRAME_GUESSED | guessed;
            continue;
        }
        last_name = ruling.name;
        frames[kept] = ruling.result | guessed;
        filtered->origins.at[kept++] = (uint32_t)i;
    }
    filtered->frames.count = filtered->origins.count = kept;
}

static void put_first(rk_profile *profile, struct filtered *filtered, location_id location)
{
    size_t count = filtered->frames.count;
    if (!profile_allocated(profile, vec_reserve(&filtered->frames, count + 1) &&
                                        vec_reserve(&filtered->origins, count + 1)))
        return;
    memmove(filtered->frames.at + 1, filtered->frames.at, count * sizeof(frame_id));
    memmove(filtered->origins.at + 1, filtered->origins.at, count * sizeof(uint32_t));
    filtered->frames.at[0] = location;
    filtered->origins.at[0] = ORIGIN_ADDED;
    filtered->frames.count = filtered->origins.count = count + 1;
}

static void add_label_roots(const struct frame_rules *rules, labels_id labels,
                            struct filtered *filtered)
{
    const char *const *keys = rules->options->label_roots;
    size_t count = 0;
    while (keys && keys[count])
        count++;
    while (count-- > 0)
        put_first(rules->profile, filtered,
                  label_location(rules->profile, labels, keys[count], &filtered->scratch));
}

enum filter_step filter_stack(struct frame_rules *rules, const struct stacks *stacks,
                              struct sample sample, struct filtered *filtered)
{
    rk_profile *profile = rules->profile;
    bool has_labels =
        labels_match(profile, sample.labels, rules->options->labels, &filtered->scratch);
    bool has_memory = !filtered->scratch.failed &&
                      stacks_frames(stacks, sample.stack, &filtered->frames) &&
                      vec_reserve(&filtered->origins, filtered->frames.count);
    if (!profile_allocated(profile, has_memory) || !has_labels)
        return STEP_LABEL;

    size_t start = 0;
    enum filter_step step = select_stack(rules, &filtered->frames, &start);
    if (step != STEP_COUNT)
        return step;
    edit_frames(rules, filtered, start);
    if (!filtered->frames.count) {
        put_first(profile, filtered, symbols_add_named(&profile->symbols, SPAN(NO_STACK_NAME)));
        step = STEP_HIDE;
    }
    if (rules->options->reverse) {
        ids_reverse(filtered->frames.at, filtered->frames.count);
        ids_reverse(filtered->origins.at, filtered->origins.count);
    }
    add_label_roots(rules, sample.labels, filtered);
    profile_allocated(profile, !filtered->scratch.failed);
    return step;
}
