#include "model/recording.h"

/* Timers jitter, so a thread is taken to have run on until its next sample if that comes within
 * this many tenths of the usual interval. */
enum { UNBROKEN_TENTHS = 25 };

static struct sample kept_part(rk_profile *profile, struct sample sample)
{
    if (sample.stack == EMPTY_STACK) {
        location_id location = symbols_add_named(&profile->symbols, SPAN(NO_STACK_NAME));
        sample.stack = stacks_add_frame(&profile->stacks, EMPTY_STACK, location);
        sample.context = sample.is_truncated = 0;
        sample.addresses = 0;
    }
    if (!profile->keeps_threads)
        sample.lane = 0;
    return sample;
}

static void add_step(rk_profile *profile, sample_id sample, const struct observation *observation)
{
    bool knows_calls = observation->timing == TIMING_CALLS || observation->limits_calls;
    profile_add_step(profile, (struct step){sample, observation->sample.lane,
                                            knows_calls ? observation->continues : UINT32_MAX,
                                            observation->timing});
    if (observation->timing != TIMING_NONE)
        profile_set_step_time(profile, observation->time);
    for (size_t i = 0; i < observation->value_count; i++)
        if (observation->values[i].digits)
            profile_set_step_value(profile, observation->first_column + (int)i,
                                   observation->values[i]);
}

void recording_add(rk_profile *profile, const struct observation *observation)
{
    sample_id id = profile_add_sample(profile, kept_part(profile, observation->sample));
    profile->whole_records++;
    for (size_t i = 0; i < observation->value_count; i++)
        profile_add_value(profile, id, observation->first_column + (int)i, observation->values[i]);
    if (observation->timing != TIMING_NONE) {
        struct interval time = observation->time;
        if (observation->timing == TIMING_INSTANT)
            time.length = 0;
        timeline_extend(profile, time);
        if (profile->evidence.is_kept && profile->fault == RK_OK)
            evidence_add_time(profile, id, time);
    }
    if (profile->timeline.is_kept)
        add_step(profile, id, observation);
}

static bool is_of_another_type(const rk_profile *profile, size_t step)
{
    bool has_values = false;
    for (size_t i = 0; i < profile->columns.count; i++)
        has_values |= value_at(&profile->columns.at[i].step_values, step) != 0;
    return has_values && !value_at(&profile_weight_column(profile)->step_values, step);
}

/* In a chart, a sample of another type would part two samples of the chosen one. And anywhere, one
 * without a time would cost the chosen type its times. */
static void drop_other_types(rk_profile *profile)
{
    id_vec kept = {0};
    if (!profile_allocated(profile, vec_reserve(&kept, profile->steps.count)))
        return;
    for (uint32_t i = 0; i < profile->steps.count; i++)
        if ((!profile->is_chart && profile->steps.at[i].timing != TIMING_NONE) ||
            !is_of_another_type(profile, i))
            kept.at[kept.count++] = i;
    if (kept.count < profile->steps.count)
        timeline_keep_steps(profile, kept.at, kept.count);
    vec_free(&kept);
}

/* Times cannot be used unless every step has one. */
static void drop_partial_times(rk_profile *profile)
{
    struct timeline *timeline = &profile->timeline;
    for (size_t i = 0; i < profile->steps.count; i++)
        if (profile->steps.at[i].timing == TIMING_NONE)
            vec_free(&timeline->times);
}

static void count_from_start(rk_profile *profile)
{
    struct timeline *timeline = &profile->timeline;
    for (size_t i = 0; i < timeline->times.count; i++)
        timeline->times.at[i].start -= timeline->extent.start;
    evidence_shift_times(&profile->evidence, timeline->extent.start);
    timeline->extent.start = 0;
}

struct placed_step {
    int64_t start;
    lane_id lane;
    uint32_t index;
};

static int by_lane_and_time(const void *first, const void *second)
{
    const struct placed_step *a = first;
    const struct placed_step *b = second;
    if (a->lane != b->lane)
        return COMPARE(a->lane, b->lane);
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->index, b->index);
}

static void sort_steps(rk_profile *profile)
{
    size_t count = profile->steps.count;
    const struct interval *times =
        profile->timeline.times.count ? profile->timeline.times.at : NULL;
    uint32_t *order = profile_steps_by_lane(profile);
    struct placed_step *placed = array_new(count, sizeof *placed);
    if (profile_allocated(profile, order && placed)) {
        bool is_sorted = true;
        for (size_t i = 0; i < count; i++) {
            placed[i] = (struct placed_step){times ? times[order[i]].start : 0,
                                             profile->steps.at[order[i]].lane, order[i]};
            is_sorted &= !i || by_lane_and_time(&placed[i - 1], &placed[i]) < 0;
        }
        if (!is_sorted)
            array_sort(placed, count, sizeof *placed, by_lane_and_time);
        for (size_t i = 0; i < count; i++)
            order[i] = placed[i].index;
        timeline_keep_steps(profile, order, count);
    }
    free(placed);
    free(order);
}

/* The time from a step's start to that of the next in its lane, or -1 for a lane's last. */
static int64_t time_to_next(const rk_profile *profile, size_t step)
{
    const struct step *steps = profile->steps.at;
    const struct interval *times = profile->timeline.times.at;
    bool has_next = step + 1 < profile->steps.count && steps[step + 1].lane == steps[step].lane;
    return has_next ? times[step + 1].start - times[step].start : -1;
}

static int by_size(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* The median time from one instant of a thread to its next. */
static int64_t usual_interval(rk_profile *profile)
{
    int64_vec gaps = {0};
    for (size_t i = 0; i < profile->steps.count; i++)
        if (profile->steps.at[i].timing == TIMING_INSTANT && time_to_next(profile, i) > 0)
            profile_allocated(profile, vec_push(&gaps, time_to_next(profile, i)));
    vec_sort(&gaps, by_size);
    int64_t median = gaps.count ? gaps.at[(gaps.count - 1) / 2]
                                : profile->timeline.extent.length / (int64_t)profile->steps.count;
    vec_free(&gaps);
    return MAX(median, 1);
}

static void settle_lengths(rk_profile *profile)
{
    int64_t usual = usual_interval(profile);
    for (size_t i = 0; i < profile->steps.count; i++) {
        int64_t *length = &profile->timeline.times.at[i].length;
        int64_t room = time_to_next(profile, i);
        if (profile->steps.at[i].timing == TIMING_INSTANT) {
            *length = *length > 0 ? MIN(*length, INT64_MAX / 2) : usual;
            if (room >= 0 && (wide_int)room * 10 <= (wide_int)*length * UNBROKEN_TENTHS)
                *length = room;
        } else if (room >= 0) {
            *length = MIN(*length, room);
        }
    }
}

/* Samples say nothing of calls, so frames that look the same are taken to be the same. */
static uint32_t frames_continued(const rk_profile *profile, size_t step, bool splits)
{
    if (!profile_step_follows_at_once(profile, step - 1, step))
        return 0;
    stack_id stack = profile->samples.at[profile->steps.at[step].sample].stack;
    stack_id last = profile->samples.at[profile->steps.at[step - 1].sample].stack;
    size_t shared = stacks_shared_names(&profile->stacks, &profile->symbols, last, stack);
    if (splits && shared && shared == stacks_depth(&profile->stacks, stack) &&
        shared == stacks_depth(&profile->stacks, last))
        shared--;
    return (uint32_t)shared;
}

static void settle_calls(rk_profile *profile, bool splits)
{
    struct step *steps = profile->steps.at;
    for (size_t i = 0; i < profile->steps.count; i++) {
        if (!profile->is_chart || !i || steps[i].lane != steps[i - 1].lane) {
            steps[i].continues = 0;
        } else if (steps[i].timing != TIMING_CALLS) {
            uint32_t equal = frames_continued(profile, i, splits);
            steps[i].continues = MIN(steps[i].continues, equal);
        }
    }
}

void recording_finish(rk_profile *profile, struct recording_traits traits)
{
    if (profile->fault == RK_OK && traits.interleaves_types)
        drop_other_types(profile);
    if (profile->fault != RK_OK)
        return;
    drop_partial_times(profile);
    if (!traits.counts_from_start)
        count_from_start(profile);
    timeline_close(profile);
    if (!profile->steps.count || traits.knows_calls)
        return;
    if (profile->timeline.times.count || profile->lane_count > 1)
        sort_steps(profile);
    if (profile->fault == RK_OK && profile->is_chart && profile->timeline.times.count)
        settle_lengths(profile);
    if (profile->fault == RK_OK)
        settle_calls(profile, traits.splits_samples);
}
