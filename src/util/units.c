#include "util/units.h"

#include <math.h>

struct unit {
    const char *name; /* As pprof spells it. */
    const char *symbol;
    double size;
};

/* Each ladder runs from the smallest unit up, and ends with a NULL name. */
static const struct unit TIME[] = {
    {"nanoseconds", "ns", 1}, {"microseconds", "µs", 1e3}, {"milliseconds", "ms", 1e6},
    {"seconds", "s", 1e9},    {"minutes", "min", 60e9},    {"hours", "h", 3600e9},
    {NULL, NULL, 0},
};

static const struct unit MEMORY[] = {
    {"bytes", "B", 1},
    {"kilobytes", "KiB", 0x1p10},
    {"megabytes", "MiB", 0x1p20},
    {"gigabytes", "GiB", 0x1p30},
    {"terabytes", "TiB", 0x1p40},
    {"petabytes", "PiB", 0x1p50},
    {NULL, NULL, 0},
};

static const struct unit *find_unit(const struct unit *ladder, const char *name)
{
    for (; ladder->name; ladder++)
        if (strcmp(ladder->name, name) == 0)
            return ladder;
    return NULL;
}

struct shown_unit unit_to_show(double amount, const char *name)
{
    const struct unit *unit = find_unit(TIME, name) ? TIME : MEMORY;
    const struct unit *given = find_unit(unit, name);
    if (!given)
        return (struct shown_unit){name, 1, 1};
    unit = amount == 0 ? given : unit;
    while (unit[1].name && fabs(amount * given->size) >= unit[1].size)
        unit++;
    return (struct shown_unit){unit->symbol, given->size, unit->size};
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
