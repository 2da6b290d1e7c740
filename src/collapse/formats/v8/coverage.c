#include "collapse/formats/v8/coverage.h"

static int64_t end_of(struct interval interval)
{
    return interval.start + interval.length;
}

/* How many of the intervals are over by that time. */
static size_t count_ended(const coverage *covered, int64_t time)
{
    size_t low = 0;
    for (size_t high = covered->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (end_of(covered->at[middle]) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool coverage_add(coverage *covered, struct interval interval)
{
    if (!vec_reserve(covered, covered->count + 1))
        return false;
    int64_t start = interval.start;
    int64_t end = end_of(interval);
    size_t first = count_ended(covered, start - 1);
    size_t after = first;
    for (; after < covered->count && covered->at[after].start <= end; after++) {
        start = MIN(start, covered->at[after].start);
        end = MAX(end, end_of(covered->at[after]));
    }
    memmove(&covered->at[first + 1], &covered->at[after],
            (covered->count - after) * sizeof *covered->at);
    covered->at[first] = (struct interval){start, end - start};
    covered->count = first + 1 + (covered->count - after);
    return true;
}

bool coverage_exclude(const coverage *covered, struct interval *interval)
{
    int64_t start = interval->start;
    int64_t end = end_of(*interval);
    size_t next = count_ended(covered, start);
    if (next < covered->count && covered->at[next].start <= start) {
        start = end_of(covered->at[next++]);
        if (start >= end)
            return false;
    }
    if (next < covered->count)
        end = MIN(end, covered->at[next].start);
    *interval = (struct interval){start, end - start};
    return true;
}
