/* What the tests of the JSON formats share. */
#ifndef TESTS_JSON_SUPPORT_H
#define TESTS_JSON_SUPPORT_H

#include "support.h"

#include "model/profile.h"

/* Each step is a line of `expected`: "LANE START+DURATION STACK", with a "|" in the stack before
 * the first frame that is a new call. */
static inline void assert_steps(const rk_profile *profile, const char *expected)
{
    const struct column *weights = profile_weight_column(profile);
    struct buffer text = {0};
    id_vec frames = {0};
    for (size_t i = 0; i < profile->steps.count; i++) {
        struct step step = profile->steps.at[i];
        buffer_printf(&text, "%u ", step.lane);
        double start = profile_has_step_times(profile)
                           ? (double)profile->timeline.times.at[i].start /
                                 timeline_ticks_per_digit(profile, profile->weight)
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
    frame_id leaf = stacks_leaf(&profile->stacks, profile->samples.at[sample].stack);
    return symbols_function(&profile->symbols, symbols_location(&profile->symbols, leaf).function);
}

#endif
