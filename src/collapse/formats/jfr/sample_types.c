#include "collapse/formats/jfr/sample_types.h"

static const struct {
    const char *name;
    const char *unit;
} TYPES[JFR_SAMPLE_TYPES] = {
    [JFR_CPU] = {"cpu", "samples"},
    [JFR_CPU_TIME] = {"cpu-time", "samples"},
    [JFR_DATADOG_CPU] = {"datadog-cpu", "samples"},
    [JFR_WALL] = {"wall", "samples"},
    [JFR_DATADOG_WALL] = {"datadog-wall", "samples"},
    [JFR_NATIVE] = {"native", "samples"},
    [JFR_ALLOC] = {"alloc", "bytes"},
    [JFR_ALLOC_SAMPLE] = {"alloc-sample", "bytes"},
    [JFR_DATADOG_ALLOC] = {"datadog-alloc", "bytes"},
    [JFR_LOCK] = {"lock", "nanoseconds"},
    [JFR_PARK] = {"park", "nanoseconds"},
    [JFR_LIVE] = {"live", "bytes"},
    [JFR_DATADOG_LIVE] = {"datadog-live", "bytes"},
    [JFR_MALLOC] = {"malloc", "bytes"},
};

/* Datadog's profiler runs beside the JDK's, and samples the same time and bytes. So its events have
 * types of their own. */
static const struct jfr_event_rule RULES[] = {
    {"jdk.ExecutionSample", JFR_CPU, WEIGH_ONE},
    {"jdk.CPUTimeSample", JFR_CPU_TIME, WEIGH_ONE},
    {"jdk.NativeMethodSample", JFR_NATIVE, WEIGH_ONE},
    {"jdk.ObjectAllocationInNewTLAB", JFR_ALLOC, WEIGH_SIZE},
    {"jdk.ObjectAllocationOutsideTLAB", JFR_ALLOC, WEIGH_SIZE},
    {"jdk.ObjectAllocationSample", JFR_ALLOC_SAMPLE, WEIGH_WEIGHT},
    {"jdk.JavaMonitorEnter", JFR_LOCK, WEIGH_DURATION},
    {"jdk.ThreadPark", JFR_PARK, WEIGH_DURATION},
    {"profiler.WallClockSample", JFR_WALL, WEIGH_SAMPLES},
    {"profiler.WallClockSleeping", JFR_WALL, WEIGH_SAMPLES},
    {"profiler.LiveObject", JFR_LIVE, WEIGH_SIZE},
    {"profiler.Malloc", JFR_MALLOC, WEIGH_SIZE},
    {"datadog.ExecutionSample", JFR_DATADOG_CPU, WEIGH_WEIGHT},
    {"datadog.MethodSample", JFR_DATADOG_WALL, WEIGH_WEIGHT},
    {"datadog.ObjectSample", JFR_DATADOG_ALLOC, WEIGH_SCALED_SIZE},
    {"datadog.HeapLiveObject", JFR_DATADOG_LIVE, WEIGH_SCALED_SIZE},
    {"jdk.ActiveSetting", JFR_SETTING, WEIGH_ONE},
    {"jdk.CPUTimeSamplesLost", JFR_LOST_SAMPLES, WEIGH_SAMPLES},
    {"jdk.DataLoss", JFR_LOST_BYTES, WEIGH_SIZE},
};

const struct jfr_event_rule *jfr_rule_for(struct span event)
{
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        if (span_is(event, RULES[i].event))
            return &RULES[i];
    return NULL;
}

void jfr_add_columns(rk_profile *profile)
{
    for (size_t i = 0; i < JFR_SAMPLE_TYPES; i++) {
        profile_add_column(profile, span_of(TYPES[i].name), span_of(TYPES[i].unit));
        profile_add_column(profile, SPAN("samples"), SPAN("count"));
    }
}

static bool has_samples(const rk_profile *profile, enum jfr_sample_type type)
{
    return profile->columns.at[jfr_column(type) + 1].magnitude > 0;
}

/* The type that the user names, by name or position, or else the first that has samples. */
static enum jfr_sample_type chosen_type(const struct reading *reading)
{
    struct span wanted =
        span_of(reading->options->sample_type ? reading->options->sample_type : "");
    enum jfr_sample_type first = JFR_SAMPLE_TYPES;
    uint64_t position = UINT64_MAX;
    span_to_unsigned(wanted, &position);
    for (enum jfr_sample_type type = 0; type < JFR_SAMPLE_TYPES; type++) {
        if (!has_samples(reading->profile, type))
            continue;
        if (span_is(wanted, TYPES[type].name) || position-- == 0)
            return type;
        first = MIN(first, type);
    }
    return first;
}

static void note_other_types(struct reading *reading, enum jfr_sample_type chosen)
{
    struct buffer others = {0};
    for (enum jfr_sample_type type = 0; type < JFR_SAMPLE_TYPES; type++)
        if (type != chosen && has_samples(reading->profile, type))
            buffer_printf(&others, "%s%s", others.size ? ", " : "", TYPES[type].name);
    if (profile_allocated(reading->profile, !others.failed) && others.size)
        reading_note(reading, "using the sample type %s; --sample-type also takes: %s",
                     TYPES[chosen].name, buffer_text(&others));
    buffer_free(&others);
}

void jfr_settle_columns(struct reading *reading)
{
    rk_profile *profile = reading->profile;
    enum jfr_sample_type chosen = chosen_type(reading);
    if (chosen == JFR_SAMPLE_TYPES)
        return;
    if (!reading->options->sample_type)
        note_other_types(reading, chosen);

    struct column *columns = profile->columns.at;
    struct column events = columns[jfr_column(chosen) + 1];
    int kept = 0;
    for (enum jfr_sample_type type = 0; type < JFR_SAMPLE_TYPES; type++) {
        bool is_kept = has_samples(profile, type);
        if (type == chosen)
            profile->weight = kept;
        else
            column_free(&columns[jfr_column(type) + 1]);
        if (is_kept)
            columns[kept++] = columns[jfr_column(type)];
        else
            column_free(&columns[jfr_column(type)]);
    }
    profile->counts = kept;
    columns[kept] = events;
    profile->columns.count = (size_t)kept + 1;
}
