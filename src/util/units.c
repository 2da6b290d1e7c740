#include "util/units.h"

#include "util/vec.h"

#include <math.h>

const struct unit UNITS[] = {
    {"nanoseconds", "ns", QUANTITY_TIME, 1},
    {"microseconds", "µs", QUANTITY_TIME, 1000},
    {"milliseconds", "ms", QUANTITY_TIME, 1000000},
    {"seconds", "s", QUANTITY_TIME, 1000000000},
    {"minutes", "min", QUANTITY_TIME, 60000000000},
    {"hours", "h", QUANTITY_TIME, 3600000000000},
    {"bytes", "B", QUANTITY_MEMORY, 1},
    {"kilobytes", "KiB", QUANTITY_MEMORY, INT64_C(1) << 10},
    {"megabytes", "MiB", QUANTITY_MEMORY, INT64_C(1) << 20},
    {"gigabytes", "GiB", QUANTITY_MEMORY, INT64_C(1) << 30},
    {"terabytes", "TiB", QUANTITY_MEMORY, INT64_C(1) << 40},
    {"petabytes", "PiB", QUANTITY_MEMORY, INT64_C(1) << 50},
    {0},
};

const struct unit *unit_named(struct span name)
{
    for (const struct unit *unit = UNITS; unit->name; unit++)
        if (span_is(name, unit->name))
            return unit;
    return NULL;
}

const struct unit *unit_finer(const struct unit *unit)
{
    return unit->size > 1 ? unit - 1 : NULL;
}

bool unit_convert(struct decimal *amount, const struct unit *from, const struct unit *to)
{
    wide_int digits = (wide_int)amount->digits * MAX(from->size / to->size, 1);
    int64_t divisor = MAX(to->size / from->size, 1);
    int scale = amount->scale;
    for (; digits % divisor && scale < DECIMAL_MAX_SCALE; scale++)
        digits *= 10;
    digits = (digits + (digits < 0 ? -divisor : divisor) / 2) / divisor;
    for (; scale && digits % 10 == 0; scale--)
        digits /= 10;
    *amount = (struct decimal){(int64_t)digits, scale};
    return amount->digits == digits;
}

struct shown_unit unit_to_show(double amount, const char *name)
{
    const struct unit *given = unit_named(span_of(name));
    if (!given)
        return (struct shown_unit){name, 1, 1};
    const struct unit *unit = given;
    while (amount != 0 && unit_finer(unit))
        unit--;
    while (unit[1].size > 1 && fabs(amount * (double)given->size) >= (double)unit[1].size)
        unit++;
    return (struct shown_unit){unit->symbol, (double)given->size, (double)unit->size};
}

void buffer_add_weight(struct buffer *buffer, struct decimal weight, const char *unit)
{
    struct shown_unit shown = unit_to_show(decimal_to_double(weight), unit);
    if (shown.symbol != unit) {
        double amount = decimal_to_double(weight) * shown.given_size / shown.size;
        weight = decimal_from_double(amount, fabs(amount) < 10 ? 2 : fabs(amount) < 100 ? 1 : 0);
    }
    buffer_add_grouped(buffer, weight);
    buffer_add_char(buffer, ' ');
    buffer_add_text(buffer, shown.symbol);
}
