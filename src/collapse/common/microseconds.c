#include "collapse/common/microseconds.h"

static int64_t in_range(int64_t time)
{
    return time >= -LATEST_TIME && time <= LATEST_TIME ? time : NO_TIME;
}

int64_t microseconds_parse(struct span text)
{
    /* As seconds, a decimal rounds to the nanosecond. */
    _Static_assert(DECIMAL_MAX_SCALE == 9, "the last place must be a nanosecond");
    struct decimal value;
    int64_t time = 0;
    bool fits = !decimal_parse(text, &value) && decimal_shift(&value, -6) &&
                decimal_at_scale(value, DECIMAL_MAX_SCALE, &time);
    return fits ? in_range(time) : NO_TIME;
}

int64_t time_after(int64_t time, int64_t duration)
{
    int64_t sum = 0;
    if (time == NO_TIME || duration == NO_TIME || __builtin_add_overflow(time, duration, &sum))
        return NO_TIME;
    return in_range(sum);
}

struct decimal microseconds_of(int64_t time)
{
    struct decimal value = WHOLE(time);
    decimal_shift(&value, -MICROSECOND_SCALE);
    return value;
}
