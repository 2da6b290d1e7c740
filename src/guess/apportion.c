#include "guess/apportion.h"

#include <inttypes.h>

/* Rounding the running total, and not each item, keeps the errors from adding up. */
static int64_t rounded_share(int64_t value, wide_int part, wide_int whole)
{
    wide_int size = (imaxabs(value) * part + whole / 2) / whole;
    return (int64_t)(value < 0 ? -size : size);
}

bool apportion(int64_t value, const int64_t *weights, size_t count, int64_t *out)
{
    wide_int whole = 0;
    for (size_t i = 0; i < count; i++)
        whole += imaxabs(weights[i]);
    wide_int part = 0;
    int64_t given = 0;
    for (size_t i = 0; whole && i < count; i++) {
        part += imaxabs(weights[i]);
        out[i] = rounded_share(value, part, whole) - given;
        given += out[i];
    }
    return whole;
}

size_t parts_of_period(const struct part *parts, size_t count)
{
    size_t length = 1;
    while (length < count && !parts[length].amount)
        length++;
    return length;
}

/* The method of largest remainders, under which a single sample goes to the likeliest answer. */
static void apportion_by_shares(int64_t value, const struct part *parts, size_t count, int64_t *out)
{
    int64_t remainders[MOST_ANSWERS];
    int64_t whole = 0;
    for (size_t i = 0; i < count; i++)
        whole += parts[i].share;
    int64_t left = value;
    for (size_t i = 0; i < count; i++) {
        wide_int exact = (wide_int)value * parts[i].share;
        out[i] = (int64_t)(exact / MAX(whole, 1));
        remainders[i] = imaxabs((int64_t)(exact % MAX(whole, 1)));
        left -= out[i];
    }
    for (int unit = left < 0 ? -1 : 1; left; left -= unit) {
        size_t largest = 0;
        for (size_t i = 1; i < count; i++)
            largest = remainders[i] > remainders[largest] ? i : largest;
        out[largest] += unit;
        remainders[largest] = -1;
    }
}

void apportion_to_parts(int64_t value, const struct part *parts, size_t count, int64_t *out)
{
    wide_int whole = 0;
    for (size_t i = 0; i < count; i++)
        whole += parts[i].amount;
    /* Amounts are scaled down where their product with a value could overflow. */
    wide_int scale = whole / INT64_MAX + 1;
    wide_int part = 0;
    int64_t given = 0;
    for (size_t first = 0, length; first < count; first += length) {
        length = parts_of_period(parts + first, count - first);
        part += parts[first].amount;
        int64_t share = rounded_share(value, part / scale, MAX(whole / scale, 1)) - given;
        apportion_by_shares(share, parts + first, length, out + first);
        given += share;
    }
}
