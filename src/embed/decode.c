#include "embed/embed.h"
#include "util/cursor.h"
#include "util/limits.h"

enum { COLOR_SIZE = 3, ALL_FLAGS = 2 * EMBED_IS_RESHAPED - 1, MOST_CONFIDENCE = 100 };

/* Once the data is found damaged, every further number reads as 0. */
struct decoder {
    rk_profile *profile;
    struct cursor cursor;
    bool keeps_guesses;
    bool is_damaged;
    uint64_t flags;
    int scales[3];

    id_vec names;          /* As locations. */
    id_vec entries;        /* As stacks, after the empty one. */
    VEC(bool) has_guesses; /* For each stack, whether any of its frames is guessed. */
    id_vec samples;
    id_vec repaired_depths; /* For each sample that has lost its guessed frames, and otherwise 0. */
    id_vec frames;
};

/* A number below `bound`. */
static uint64_t take_number(struct decoder *decoder, uint64_t bound)
{
    uint64_t number = cursor_varint(&decoder->cursor);
    decoder->is_damaged |= decoder->cursor.fault || number >= bound;
    return decoder->is_damaged ? 0 : number;
}

/* The length of something that takes at least a byte for each item. */
static size_t take_count(struct decoder *decoder)
{
    return take_number(decoder, MIN(decoder->cursor.rest.size, INT32_MAX));
}

static int64_t take_signed(struct decoder *decoder)
{
    uint64_t number = take_number(decoder, UINT64_MAX);
    return number & 1 ? -(int64_t)(number >> 1) - 1 : (int64_t)(number >> 1);
}

static struct span take_bytes(struct decoder *decoder, size_t size)
{
    struct span bytes = cursor_bytes(&decoder->cursor, size);
    decoder->is_damaged |= decoder->cursor.fault != CURSOR_OK;
    return bytes;
}

static bool is_going(const struct decoder *decoder)
{
    return !decoder->is_damaged && decoder->profile->fault == RK_OK;
}

static void take_header(struct decoder *decoder)
{
    rk_profile *profile = decoder->profile;
    decoder->flags = take_number(decoder, ALL_FLAGS + 1);
    decoder->scales[0] = (int)take_number(decoder, DECIMAL_MAX_SCALE + 1);
    struct span name = take_bytes(decoder, take_count(decoder));
    struct span unit = take_bytes(decoder, take_count(decoder));
    profile->weight = profile_add_column(profile, name, unit);
    profile->is_reshaped = decoder->flags & EMBED_IS_RESHAPED;
    if (decoder->flags & EMBED_HAS_BASELINE) {
        decoder->scales[1] = decoder->scales[0];
        profile->baseline = profile_add_column(profile, SPAN("before"), unit);
    }
    if (decoder->flags & EMBED_WEIGHTS_ARE_COUNTS)
        profile->counts = profile->weight;
    if (decoder->flags & EMBED_HAS_COUNTS)
        profile->counts = profile_add_column(profile, SPAN("samples"), SPAN("count"));
}

static void take_names(struct decoder *decoder)
{
    size_t count = take_count(decoder);
    for (size_t i = 0; i < count && is_going(decoder); i++) {
        struct span name = take_bytes(decoder, take_count(decoder));
        location_id location = symbols_add_named(&decoder->profile->symbols, name);
        profile_allocated(decoder->profile, vec_push(&decoder->names, location));
    }
    take_bytes(decoder, count * COLOR_SIZE);
}

static void take_entries(struct decoder *decoder)
{
    rk_profile *profile = decoder->profile;
    size_t count = take_count(decoder);
    id_vec *entries = &decoder->entries;
    if (!profile_allocated(profile, vec_extend(entries, count + 1)))
        return;
    size_t depth = 0;
    for (size_t i = 1; i <= count; i++) {
        entries->at[i] = (uint32_t)take_number(decoder, depth + 1);
        depth = depth + 1 - entries->at[i];
        decoder->is_damaged |= depth > 2 * (size_t)LIMIT_DEPTH;
    }
    for (size_t i = 1; i <= count && is_going(decoder); i++) {
        stack_id parent = entries->at[i - 1];
        for (uint32_t steps_up = entries->at[i]; steps_up > 0; steps_up--)
            parent = stacks_parent(&profile->stacks, parent);
        uint64_t frame = take_number(decoder, decoder->names.count * 2);
        if (is_going(decoder))
            entries->at[i] =
                stacks_add_frame(&profile->stacks, parent,
                                 decoder->names.at[frame / 2] | (frame & 1 ? FRAME_GUESSED : 0));
    }
}

static void find_guessed_stacks(struct decoder *decoder)
{
    const struct stacks *stacks = &decoder->profile->stacks;
    if (!profile_allocated(decoder->profile,
                           vec_extend(&decoder->has_guesses, stacks->entries.count)))
        return;
    for (stack_id id = 1; id < stacks->entries.count; id++)
        decoder->has_guesses.at[id] = decoder->has_guesses.at[stacks_parent(stacks, id)] ||
                                      frame_is_guessed(stacks_leaf(stacks, id));
}

/* Takes the guessed frames out again, and puts the marker back where they began. */
static struct sample as_recorded(struct decoder *decoder, struct sample sample, location_id marker)
{
    rk_profile *profile = decoder->profile;
    id_vec *frames = &decoder->frames;
    if (!profile_allocated(profile, stacks_frames(&profile->stacks, sample.stack, frames)))
        return sample;
    vec_last(&decoder->repaired_depths) = (uint32_t)frames->count;
    size_t kept = 0;
    for (size_t i = 0; i < frames->count; i++) {
        if (!frame_is_guessed(frames->at[i])) {
            frames->at[kept++] = frames->at[i];
        } else if (marker) {
            sample.is_truncated = kept == sample.context;
            frames->at[kept++] = marker;
            marker = 0;
        }
    }
    if (!kept && frames->count)
        frames->at[kept++] = symbols_add_named(&profile->symbols, SPAN(NO_STACK_NAME));
    sample.stack = stacks_add(&profile->stacks, EMPTY_STACK, frames->at, kept);
    return sample;
}

static struct sample take_join(struct decoder *decoder, struct sample sample)
{
    uint64_t marker_rank = take_number(decoder, decoder->names.count);
    struct join join = {.overlap = (uint32_t)take_number(decoder, UINT32_MAX)};
    join.confidence = (uint32_t)take_number(decoder, MOST_CONFIDENCE + 1);
    location_id marker = marker_rank ? decoder->names.at[marker_rank] : 0;
    if (!decoder->keeps_guesses)
        return as_recorded(decoder, sample, marker);
    join.marker = symbols_name_id(&decoder->profile->symbols, marker);
    sample.join = profile_add_join(decoder->profile, join);
    return sample;
}

static struct decimal take_value(struct decoder *decoder, int column)
{
    return (struct decimal){take_signed(decoder), decoder->scales[column]};
}

static void take_samples(struct decoder *decoder)
{
    rk_profile *profile = decoder->profile;
    size_t count = take_count(decoder);
    size_t entry = 0;
    for (size_t i = 0; i < count && is_going(decoder); i++) {
        entry += take_number(decoder, decoder->entries.count - entry);
        uint64_t traits = take_number(decoder, 4 * ((uint64_t)UINT16_MAX + 1));
        struct sample sample = {.stack = decoder->entries.at[entry],
                                .context = (uint16_t)(traits / 4),
                                .is_truncated = (uint16_t)(traits >> 1 & 1)};
        decoder->is_damaged |=
            sample.stack == EMPTY_STACK || decoder->has_guesses.at[sample.stack] != (traits & 1);
        if (!profile_allocated(profile, vec_push(&decoder->repaired_depths, 0)))
            break;
        sample = traits & 1 ? take_join(decoder, sample) : sample;
        profile_allocated(profile,
                          vec_push(&decoder->samples, profile_add_sample(profile, sample)));
    }
    for (int column = 0; column < (int)profile->columns.count; column++)
        for (size_t i = 0; i < decoder->samples.count && is_going(decoder); i++)
            profile_add_value(profile, decoder->samples.at[i], column, take_value(decoder, column));
}

/* `sample` and `last` are places among the stored samples. Where guessed frames have gone, this
 * undoes what repair did to `continues`: names decide, but a stack that repeats keeps its count. */
static uint32_t true_continues(const struct decoder *decoder, struct step step, size_t sample,
                               size_t last)
{
    const rk_profile *profile = decoder->profile;
    const uint32_t *depths = decoder->repaired_depths.at;
    if (!profile->steps.count || vec_last(&profile->steps).lane != step.lane)
        return 0;
    size_t shared = stacks_shared_names(&profile->stacks, &profile->symbols,
                                        profile->samples.at[vec_last(&profile->steps).sample].stack,
                                        profile->samples.at[step.sample].stack);
    if (!depths[sample] && !depths[last])
        return (uint32_t)MIN(shared, step.continues);
    size_t new_calls = sample == last ? depths[sample] - MIN(depths[sample], step.continues) : 0;
    return (uint32_t)(shared - MIN(shared, new_calls));
}

/* A step lasts as long as it weighs. */
static void set_step_time(rk_profile *profile, struct decimal start)
{
    const struct column *weights = &profile->columns.at[0];
    int64_t weight = value_at(&weights->step_values, profile->steps.count - 1);
    struct interval time = {timeline_ticks(profile, start, 0),
                            timeline_ticks(profile, column_decimal(weights, MAX(weight, 0)), 0)};
    timeline_extend(profile, time);
    profile_set_step_time(profile, time);
}

static void take_steps(struct decoder *decoder)
{
    rk_profile *profile = decoder->profile;
    struct decimal start = {0, decoder->scales[0]};
    struct step step = {0};
    size_t last = 0;
    for (size_t left = take_count(decoder); left > 0 && is_going(decoder); left--) {
        size_t sample = take_number(decoder, decoder->samples.count);
        uint64_t calls = take_number(decoder, UINT32_MAX);
        if (!is_going(decoder))
            break;
        step = (struct step){decoder->samples.at[sample], step.lane + (uint32_t)(calls & 1),
                             (uint32_t)(calls / 2),
                             decoder->flags & EMBED_HAS_STARTS ? TIMING_CALLS : TIMING_NONE};
        step.continues = true_continues(decoder, step, sample, last);
        last = sample;
        profile_add_step(profile, step);
        for (int column = 0; column < (int)profile->columns.count; column++)
            profile_set_step_value(profile, column, take_value(decoder, column));
        if (decoder->flags & EMBED_HAS_STARTS) {
            decoder->is_damaged |=
                __builtin_add_overflow(start.digits, take_signed(decoder), &start.digits) ||
                start.digits < 0;
            set_step_time(profile, start);
        }
    }
}

/* Later stages rely on no sum of steps overflowing. */
static bool steps_add_up(const struct column *column)
{
    int64_t magnitude = 0;
    for (size_t i = 0; i < column->step_values.count; i++)
        if (__builtin_add_overflow(magnitude, llabs(column->step_values.at[i]), &magnitude))
            return false;
    return true;
}

static rk_status take_profile(struct decoder *decoder, rk_error *error)
{
    rk_profile *profile = decoder->profile;
    uint64_t version = take_number(decoder, UINT64_MAX);
    if (version > EMBED_VERSION)
        return fail_with(error, RK_ERROR_DATA,
                         "its data is of version %ju, which needs a later rekindle",
                         (uintmax_t)version);
    take_header(decoder);
    take_names(decoder);
    take_entries(decoder);
    find_guessed_stacks(decoder);
    take_samples(decoder);
    if (profile->is_chart && !(decoder->flags & EMBED_IS_CHART) && is_going(decoder))
        return fail_with(error, RK_ERROR_DATA, "it holds a graph, which has no order for a chart");
    if (profile->is_chart)
        take_steps(decoder);
    if (profile->baseline != NO_COLUMN)
        profile_set_baseline(profile, profile->baseline);
    TRY(profile_check(profile, error));
    for (size_t i = 0; i < profile->columns.count; i++)
        decoder->is_damaged |= !steps_add_up(&profile->columns.at[i]);
    if (profile->baseline != NO_COLUMN)
        decoder->is_damaged |= profile->columns.at[0].has_negatives ||
                               profile->columns.at[profile->baseline].has_negatives;
    return decoder->is_damaged ? fail_with(error, RK_ERROR_DATA, "its embedded data is damaged")
                               : RK_OK;
}

rk_status embed_decode(rk_profile *profile, struct span bytes, bool keeps_guesses, rk_error *error)
{
    struct decoder decoder = {
        .profile = profile, .cursor = cursor_over(bytes), .keeps_guesses = keeps_guesses};
    rk_status status = take_profile(&decoder, error);
    vec_free(&decoder.names);
    vec_free(&decoder.entries);
    vec_free(&decoder.has_guesses);
    vec_free(&decoder.samples);
    vec_free(&decoder.repaired_depths);
    vec_free(&decoder.frames);
    return status;
}
