#include "collapse/common/finish.h"

#include <math.h>

#define OTHER_FORMAT "if it is in another format, name that with --from"

static bool has_data(const struct column *column)
{
    for (size_t i = 0; i < column->values.count; i++)
        if (column->values.at[i])
            return true;
    return false;
}

static const char *name_of(const rk_profile *profile, int column)
{
    return profile_string(profile, profile->columns.at[column].name).at;
}

/* The last one of the default's own unit, as pprof would choose, or else the last of any. */
static int column_with_data(const rk_profile *profile)
{
    int found = NO_COLUMN;
    for (int i = (int)profile->columns.count; i-- > 0;) {
        if (!has_data(&profile->columns.at[i]))
            continue;
        if (profile->columns.at[i].unit == profile_weight_column(profile)->unit)
            return i;
        found = found == NO_COLUMN ? i : found;
    }
    return found;
}

static void choose_default_type(struct reading *reading)
{
    rk_profile *profile = reading->profile;
    profile->weight = MAX(profile->weight, 0);
    if (profile->baseline != NO_COLUMN || has_data(profile_weight_column(profile)))
        return;
    int other = column_with_data(profile);
    if (other == NO_COLUMN)
        return;
    reading_note(reading, "its default sample type, %s, is all zero; using %s",
                 name_of(profile, profile->weight), name_of(profile, other));
    profile->weight = other;
}

static rk_status choose_named_type(rk_profile *profile, const char *name, rk_error *error)
{
    int chosen = profile_find_sample_type(profile, span_of(name));
    if (chosen != NO_COLUMN) {
        if (chosen != profile->weight)
            profile->baseline = profile->baseline_counts = NO_COLUMN;
        profile->weight = chosen;
        return RK_OK;
    }
    struct buffer names = {0};
    for (int i = 0; i < (int)profile->columns.count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", name_of(profile, i));
    error_set(error, RK_ERROR_ARGUMENT, "no sample type is called '%s'; it has: %s", name,
              buffer_text(&names));
    buffer_free(&names);
    return RK_ERROR_ARGUMENT;
}

static rk_status report_damage(const struct reading *reading)
{
    const struct damage *damage = &reading->damage;
    rk_profile *profile = reading->profile;
    profile->damaged_records += damage->count;
    if (!damage->count)
        return RK_OK;
    profile->is_cut_off |= reading->text.lacks_last_line_end && damage->last_line == reading->line;
    char place[32] = "";
    if (damage->line)
        snprintf(place, sizeof place, "line %ju: ", (uintmax_t)damage->line);
    if (reading->options->strict || !profile->samples.count)
        return fail_with(reading->error, RK_ERROR_DATA, "%s%s", place, damage->cause);
    if (damage->count == 1)
        reading_note(reading, "%s%s; skipped it", place, damage->cause);
    else
        reading_note(reading, "%s%s; skipped it and %ju more", place, damage->cause,
                     (uintmax_t)damage->count - 1);
    if (rk_profile_damage(profile) > 0.5)
        reading_warn(reading,
                     "most of it (%ju of %ju records) could not be read as %s, so the result is "
                     "probably wrong; " OTHER_FORMAT,
                     (uintmax_t)damage->count, (uintmax_t)(damage->count + profile->whole_records),
                     profile->format);
    return RK_OK;
}

/* Whether a sample has nothing but "[no stack]", or the names of its process and thread. */
static bool lacks_frames(const rk_profile *profile, struct sample sample, string_id no_stack)
{
    const struct stacks *stacks = &profile->stacks;
    stack_id stack = sample.stack;
    if (no_stack &&
        symbols_name_id(&profile->symbols, frame_location(stacks_leaf(stacks, stack))) == no_stack)
        return true;
    for (int left = sample.context + sample.is_truncated; left > 0 && stack; left--)
        stack = stacks_parent(stacks, stack);
    return stack == EMPTY_STACK;
}

static void warn_of_missing_frames(const struct reading *reading)
{
    const rk_profile *profile = reading->profile;
    string_id no_stack = intern_find(&profile->symbols.strings, SPAN(NO_STACK_NAME));
    double whole = 0;
    double bare = 0;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        struct weights weights = profile_weights(profile, id);
        double weight = (double)weights.weight + (double)weights.baseline;
        whole += weight;
        bare += lacks_frames(profile, profile->samples.at[id], no_stack) ? weight : 0;
    }
    if (bare > whole / 2 && !reading->has_frameless_threads)
        reading_warn(reading,
                     "%d%% of its weight has no frames; it was recorded without stacks, or is a "
                     "form of %s that rekindle does not know; " OTHER_FORMAT,
                     (int)floor(100 * bare / whole), profile->format);
}

rk_status finish_reading(struct reading *reading)
{
    rk_profile *profile = reading->profile;
    string_id source = symbols_add_string(&profile->symbols, span_of(reading->name));
    profile_allocated(profile, vec_push(&profile->sources, source));
    TRY(profile_check(profile, reading->error));
    TRY(report_damage(reading));
    TRY(profile_check(profile, reading->error));
    if (!profile->samples.count || !profile->columns.count) {
        const char *reason = rk_profile_note(profile, 0);
        return fail_with(reading->error, RK_ERROR_EMPTY, "it has no samples%s%s",
                         reason ? "; " : "", reason ? reason : "");
    }
    if (reading->options->sample_type)
        TRY(choose_named_type(profile, reading->options->sample_type, reading->error));
    else
        choose_default_type(reading);
    warn_of_missing_frames(reading);
    recording_finish(profile, reading->traits);
    return profile_check(profile, reading->error);
}
