#include "collapse/formats/speedscope/measures.h"

/* Each is a thousand times the one before. */
static const char *const TIME_UNITS[] = {"nanoseconds", "microseconds", "milliseconds", "seconds"};

enum { NOT_TIME = COUNT_OF(TIME_UNITS) };

static int time_unit_of(const struct speedscope_profile *profile, const struct reading *reading)
{
    struct span name = profile_string(reading->profile, profile->unit);
    int unit = 0;
    while (unit < NOT_TIME && !span_is(name, TIME_UNITS[unit]))
        unit++;
    return unit;
}

static bool is_empty(const struct speedscope_profile *profile)
{
    return !profile->events.count && !profile->samples.count && !profile->weights.count;
}

static struct span measure_of(const struct speedscope_profile *profile,
                              const struct reading *reading)
{
    struct span unit = profile_string(reading->profile, profile->unit);
    if (time_unit_of(profile, reading) != NOT_TIME)
        return SPAN("time");
    if (unit.size && !span_is(unit, "none"))
        return unit;
    return profile->events.count ? SPAN("units") : SPAN("samples");
}

int speedscope_column(const struct speedscope_profile *profile, const struct reading *reading)
{
    return is_empty(profile) ? NO_COLUMN
                             : profile_find_column(reading->profile, measure_of(profile, reading));
}

static void shift_values(struct speedscope_profile *profile, int places)
{
    if (!decimal_shift(&profile->end, places))
        profile->end = WHOLE(0);
    for (size_t i = 0; i < profile->events.count; i++)
        if (!decimal_shift(&profile->events.at[i].at, places))
            profile->events.at[i].frame = UNREADABLE_FRAME;
    for (size_t i = 0; i < profile->weights.count; i++)
        if (!decimal_shift(&profile->weights.at[i], places))
            profile->weights.at[i] = UNREADABLE_WEIGHT;
}

/* Returns the unit that they then have. */
static struct span unify_times(struct speedscope *file, const struct reading *reading)
{
    int finest = NOT_TIME - 1;
    for (size_t i = 0; i < file->profiles.count; i++)
        if (!is_empty(&file->profiles.at[i]))
            finest = MIN(finest, time_unit_of(&file->profiles.at[i], reading));
    for (size_t i = 0; i < file->profiles.count; i++) {
        int unit = time_unit_of(&file->profiles.at[i], reading);
        if (unit != NOT_TIME && unit > finest)
            shift_values(&file->profiles.at[i], 3 * (unit - finest));
    }
    return span_of(TIME_UNITS[finest]);
}

static void add_column(const struct speedscope_profile *profile, struct reading *reading,
                       struct span time_unit)
{
    if (is_empty(profile) || speedscope_column(profile, reading) != NO_COLUMN)
        return;
    struct span name = measure_of(profile, reading);
    struct span unit = span_is(name, "bytes") ? name : SPAN("count");
    profile_add_column(reading->profile, name,
                       time_unit_of(profile, reading) == NOT_TIME ? unit : time_unit);
}

static void note_other_measures(struct reading *reading)
{
    rk_profile *profile = reading->profile;
    struct buffer others = {0};
    for (size_t i = 1; i < profile->columns.count; i++)
        buffer_printf(&others, "%s%s", others.size ? ", " : "",
                      profile_string(profile, profile->columns.at[i].name).at);
    if (profile_allocated(profile, !others.failed) && others.size)
        reading_note(reading, "using the profiles of %s; --sample-type can also choose %s",
                     profile_string(profile, profile->columns.at[0].name).at, buffer_text(&others));
    buffer_free(&others);
}

void speedscope_add_columns(struct speedscope *file, struct reading *reading)
{
    struct span time_unit = unify_times(file, reading);
    const char *wanted = reading->options->sample_type;
    for (size_t i = 0; wanted && i < file->profiles.count; i++)
        if (span_is(measure_of(&file->profiles.at[i], reading), wanted))
            add_column(&file->profiles.at[i], reading, time_unit);
    for (size_t i = 0; i < file->profiles.count; i++)
        add_column(&file->profiles.at[i], reading, time_unit);
    note_other_measures(reading);
}
