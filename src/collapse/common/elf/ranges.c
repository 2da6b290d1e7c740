#include "collapse/common/elf/ranges.h"

static int by_start_and_value(const void *first, const void *second)
{
    const struct range *a = first;
    const struct range *b = second;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->value, b->value);
}

void ranges_sort(range_vec *ranges)
{
    bool is_sorted = true;
    for (size_t i = 1; i < ranges->count && is_sorted; i++)
        is_sorted = by_start_and_value(&ranges->at[i - 1], &ranges->at[i]) <= 0;
    if (!is_sorted)
        vec_sort(ranges, by_start_and_value);

    for (uint32_t i = 0; i < ranges->count; i++) {
        uint32_t wider = i;
        while (wider && ranges->at[wider - 1].end <= ranges->at[i].end)
            wider = ranges->at[wider - 1].wider;
        ranges->at[i].wider = wider;
    }
}

const struct range *ranges_find(const range_vec *ranges, uint64_t address)
{
    size_t low = 0;
    for (size_t high = ranges->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ranges->at[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    while (low && ranges->at[low - 1].end <= address)
        low = ranges->at[low - 1].wider;
    return low ? &ranges->at[low - 1] : NULL;
}
