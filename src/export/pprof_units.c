#include "export/pprof_units.h"

/* A unit comes before the finer one that it is made of. */
static const struct {
    const char *name;
    int64_t factor;
    const char *finer;
} STEPS[] = {
    {"hours", 60, "minutes"},
    {"minutes", 60, "seconds"},
    {"seconds", 1000, "milliseconds"},
    {"milliseconds", 1000, "microseconds"},
    {"microseconds", 1000, "nanoseconds"},
    {"petabytes", 1024, "terabytes"},
    {"terabytes", 1024, "gigabytes"},
    {"gigabytes", 1024, "megabytes"},
    {"megabytes", 1024, "kilobytes"},
    {"kilobytes", 1024, "bytes"},
};

static int64_t greatest_common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

struct whole_unit whole_unit_of(const rk_profile *profile, const struct column *column)
{
    struct whole_unit scaled = {profile_string(profile, column->unit), column->scale, 1, 1};
    int64_t one = 1;
    decimal_at_scale(WHOLE(1), column->scale, &one);
    int64_t divisor = one;
    for (size_t i = 0; i < column->values.count && divisor > 1; i++)
        divisor = greatest_common_divisor(divisor, llabs(column->values.at[i]));

    /* Every value is a whole number of these parts of the unit. */
    int64_t parts = one / divisor;
    struct span name = scaled.name;
    int64_t factor = 1;
    for (size_t i = 0; i < COUNT_OF(STEPS) && factor % parts; i++) {
        if (span_is(name, STEPS[i].name)) {
            name = span_of(STEPS[i].finer);
            factor *= STEPS[i].factor;
        }
    }
    if (factor % parts || column->magnitude / divisor > INT64_MAX / (factor / parts))
        return scaled;
    return (struct whole_unit){name, 0, divisor, factor / parts};
}
