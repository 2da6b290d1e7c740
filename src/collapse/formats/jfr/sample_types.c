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
    {"jdk.ThreadStart", JFR_THREAD_START, WEIGH_ONE},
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

static struct span wanted_name(const rk_collapse_options *options)
{
    return span_of(options->sample_type ? options->sample_type : "");
}

jfr_type_set jfr_needed_types(const rk_collapse_options *options, jfr_type_set present)
{
    /* An execution sample can turn out to be of the wall clock, so these go together. */
    const jfr_type_set clocks = jfr_type_bit(JFR_WALL + 1) - 1;
    jfr_type_set chosen = options->sample_type ? 0 : present & -present;
    for (enum jfr_sample_type type = 0; type < JFR_SAMPLE_TYPES; type++)
        if (span_is(wanted_name(options), TYPES[type].name))
            chosen = jfr_type_bit(type);
    if (!options->only_chosen_type || !chosen)
        return present;
    return present & (chosen & clocks ? clocks : chosen);
}

/* The type that the user names, by name or position, or else the first of them. */
static enum jfr_sample_type chosen_type(const struct reading *reading, jfr_type_set types)
{
    struct span wanted = wanted_name(reading->options);
    uint64_t position = 0;
    if (!span_to_unsigned(wanted, &position))
        position = UINT64_MAX;
    for (enum jfr_sample_type type = 0; type < JFR_SAMPLE_TYPES; type++)
        if (types & jfr_type_bit(type) && (span_is(wanted, TYPES[type].name) || position-- == 0))
            return type;
    return (enum jfr_sample_type)__builtin_ctz(types);
}

static rk_status name_types(struct reading *reading, jfr_type_set types,
                            enum jfr_sample_type chosen)
{
    const char *wanted = reading->options->sample_type;
    struct buffer names = {0};
    for (enum jfr_sample_type type = 0; type < JFR_SAMPLE_TYPES; type++)
        if (types & jfr_type_bit(type) && (wanted || type != chosen))
            buffer_printf(&names, "%s%s", names.size ? ", " : "", TYPES[type].name);
    rk_status status = names.failed ? fail_memory(reading->error) : RK_OK;
    if (status == RK_OK && wanted && !reading->profile->samples.count)
        status =
            fail_with(reading->error, RK_ERROR_ARGUMENT,
                      "no sample type is called '%s'; it has: %s", wanted, buffer_text(&names));
    if (!wanted && names.size)
        reading_note(reading, "using the sample type %s; --sample-type also takes: %s",
                     TYPES[chosen].name, buffer_text(&names));
    buffer_free(&names);
    return status;
}

rk_status jfr_settle_columns(struct reading *reading, jfr_type_set undecoded)
{
    rk_profile *profile = reading->profile;
    struct column *columns = profile->columns.at;
    jfr_type_set types = undecoded;
    for (enum jfr_sample_type type = 0; type < JFR_SAMPLE_TYPES; type++)
        types |= columns[jfr_column(type) + 1].magnitude ? jfr_type_bit(type) : 0;
    if (!types)
        return RK_OK;
    enum jfr_sample_type chosen = chosen_type(reading, types);
    struct column events = columns[jfr_column(chosen) + 1];
    int kept = 0;
    for (enum jfr_sample_type type = 0; type < JFR_SAMPLE_TYPES; type++) {
        if (type == chosen)
            profile->weight = kept;
        else
            column_free(&columns[jfr_column(type) + 1]);
        /* No values are better than those of only some chunks. */
        if (!(types & ~undecoded & jfr_type_bit(type)))
            column_free(&columns[jfr_column(type)]);
        if (types & jfr_type_bit(type))
            columns[kept++] = columns[jfr_column(type)];
    }
    profile->counts = kept;
    columns[kept] = events;
    profile->columns.count = (size_t)kept + 1;
    return name_types(reading, types, chosen);
}
