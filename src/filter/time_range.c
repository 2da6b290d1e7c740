#include "filter/time_range.h"

#include "util/units.h"
#include "util/vec.h"

/* Beyond the end of any recording, and yet safe to subtract from. */
#define LATEST (INT64_MAX / 2 + 1)

/* Takes the unit from the end of a time. A bare number is of seconds. */
static const struct unit *take_unit(struct span *text)
{
    if (span_strip_suffix(text, "us"))
        return unit_named(SPAN("microseconds"));
    if (span_strip_suffix(text, "m"))
        return unit_named(SPAN("minutes"));
    for (const struct unit *unit = UNITS; unit->name; unit++)
        if (unit_is_time(unit) && span_strip_suffix(text, unit->symbol))
            return unit;
    return unit_named(SPAN("seconds"));
}

static int64_t times_decimal(int64_t factor, struct decimal amount)
{
    wide_int product = (wide_int)factor * amount.digits;
    for (int i = 0; i < amount.scale; i++)
        product /= 10;
    return (int64_t)MIN(product, LATEST);
}

static rk_status parse_point(struct time_point *point, struct span text, rk_error *error)
{
    text = span_trim(text);
    *point = (struct time_point){.is_given = text.size > 0};
    if (!point->is_given)
        return RK_OK;
    struct span number = text;
    point->is_percent = span_strip_suffix(&number, "%");
    const struct unit *unit = point->is_percent ? NULL : take_unit(&number);
    if (decimal_parse(span_trim(number), &point->amount) || point->amount.digits < 0)
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "--time: '%.*s' is not a time such as 250ms, 1.5s, 2m or 75%%",
                         SPAN_QUOTE(text));
    if (unit)
        point->amount = WHOLE(times_decimal(unit->size, point->amount));
    else if (decimal_to_double(point->amount) > 100)
        return fail_with(error, RK_ERROR_ARGUMENT, "--time: '%.*s' is more than the whole",
                         SPAN_QUOTE(text));
    return RK_OK;
}

rk_status time_range_parse(struct time_range *range, const char *text, rk_error *error)
{
    struct span whole = span_of(text);
    size_t dots = span_find(whole, "..");
    if (dots == SPAN_NOT_FOUND || span_contains(whole, "..."))
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "--time: '%s' is not FROM..TO, such as 1.5s..2s, ..250ms or 75%%..", text);
    TRY(parse_point(&range->from, span_head(whole, dots), error));
    TRY(parse_point(&range->to, span_from(whole, dots + 2), error));
    if (range->to.is_given && range->from.is_percent == range->to.is_percent &&
        decimal_to_double(range->from.amount) >= decimal_to_double(range->to.amount))
        return fail_with(error, RK_ERROR_ARGUMENT, "--time: '%s' ends no later than it starts",
                         text);
    return RK_OK;
}

/* 100% lies after the last sample, so that ranges of percents which tile the whole miss none. */
static int64_t place_of(struct time_point point, int64_t length)
{
    if (!point.is_percent)
        return point.amount.digits;
    if (decimal_to_double(point.amount) >= 100)
        return LATEST;
    return times_decimal(length, (struct decimal){point.amount.digits, point.amount.scale + 2});
}

struct time_bounds time_range_within(const struct time_range *range, int64_t length)
{
    return (struct time_bounds){place_of(range->from, length),
                                range->to.is_given ? place_of(range->to, length) : LATEST};
}
