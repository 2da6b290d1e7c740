/* What the tests of readers share. */
#ifndef TESTS_JSON_SUPPORT_H
#define TESTS_JSON_SUPPORT_H

#include "support.h"

#include "model/profile.h"

/* Each step is a line of `expected`: "LANE START+WEIGHT STACK", with a "|" in the stack before
 * the first frame that is a new call. START is in the weight's unit, or else in nanoseconds. */
static inline void assert_steps(const rk_profile *profile, const char *expected)
{
    const struct column *weights = profile_weight_column(profile);
    double ticks = timeline_ticks_per_digit(profile, profile->weight);
    ticks = ticks > 0 ? ticks : 1;
    struct buffer text = {0};
    id_vec frames = {0};
    for (size_t i = 0; i < profile->steps.count; i++) {
        struct step step = profile->steps.at[i];
        buffer_printf(&text, "%u ", step.lane);
        double start = profile_has_step_times(profile)
                           ? (double)profile->timeline.times.at[i].start / ticks
                           : 0;
        buffer_add_decimal(&text, column_decimal(weights, (int64_t)(start + 0.5)));
        buffer_add_char(&text, '+');
        buffer_add_decimal(&text, column_decimal(weights, value_at(&weights->step_values, i)));
        buffer_add_char(&text, ' ');
        assert_true(
            stacks_frames(&profile->stacks, profile->samples.at[step.sample].stack, &frames));
        assert_in_range(step.continues, 0, frames.count);
        for (size_t depth = 0; depth < frames.count; depth++) {
            if (depth || !step.continues)
                buffer_add_char(&text, depth == step.continues ? '|' : ';');
            buffer_add(&text, profile_frame_name(profile, frames.at[depth]));
        }
        buffer_add_char(&text, '\n');
    }
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
    vec_free(&frames);
}

static inline void assert_charts_as(const char *text, const char *sample_type, const char *expected)
{
    rk_profile *profile =
        read_text(text, READ_WITH(.keep_order = true, .strict = true, .sample_type = sample_type));
    assert_steps(profile, expected);
    rk_profile_free(profile);
}

/* Each lane is a line of `expected`: "PID/TID NAME". */
static inline void assert_threads(const char *text, const char *expected)
{
    rk_profile *profile = read_text(text, READ_WITH(.keep_threads = true));
    struct buffer lanes = {0};
    for (size_t i = 0; i < profile->timeline.lanes.count; i++) {
        struct lane lane = profile->timeline.lanes.at[i];
        buffer_printf(&lanes, "%jd/%jd %s\n", (intmax_t)lane.process_id, (intmax_t)lane.thread_id,
                      profile_string(profile, lane.name).at);
    }
    assert_string_equal(buffer_text(&lanes), expected);
    buffer_free(&lanes);
    rk_profile_free(profile);
}

/* In nanoseconds: when the recording began by the wall clock, and how long it is. */
static inline void assert_recording(const char *text, int64_t time, int64_t length)
{
    rk_profile *profile = read_text(text, NULL);
    assert_true(timeline_has_clock(profile));
    assert_int_equal(profile->provenance.time_nanos, time);
    assert_int_equal(profile->timeline.extent.length, length);
    rk_profile_free(profile);
}

static inline struct location leaf_location(const rk_profile *profile, sample_id sample)
{
    frame_id leaf = stacks_leaf(&profile->stacks, profile->samples.at[sample].stack);
    return symbols_location(&profile->symbols, leaf);
}

static inline void assert_reads_with_note(const char *text, const char *expected,
                                          const char *part_of_note)
{
    rk_profile *profile = read_text(text, NULL);
    assert_folded(profile, expected);
    assert_noted(profile, part_of_note);
    rk_profile_free(profile);
}

static inline void assert_unit(const char *text, const char *sample_type, const char *unit)
{
    rk_profile *profile = read_text(text, READ_WITH(.sample_type = sample_type));
    assert_string_equal(rk_profile_unit(profile), unit);
    rk_profile_free(profile);
}

static inline struct function leaf_function(const rk_profile *profile, sample_id sample)
{
    return symbols_function(&profile->symbols, leaf_location(profile, sample).function);
}

#endif
