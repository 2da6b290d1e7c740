#include "collapse/common/calls.h"

size_t finish_calls(call_vec *calls, int64_t end)
{
    for (size_t i = 0; i < calls->count; i++)
        end = MAX(end, calls->at[i].end);
    size_t unfinished = 0;
    size_t kept = 0;
    for (size_t i = 0; i < calls->count; i++) {
        struct call call = calls->at[i];
        unfinished += call.end == NO_TIME;
        call.end = call.end == NO_TIME ? end : call.end;
        if (call.end > call.start)
            calls->at[kept++] = call;
    }
    calls->count = kept;
    return unfinished;
}

void sort_unless_sorted(void *items, size_t count, size_t item_size,
                        int (*compare)(const void *, const void *))
{
    const char *bytes = items;
    for (size_t i = 1; i < count; i++) {
        if (compare(bytes + (i - 1) * item_size, bytes + i * item_size) > 0) {
            array_sort(items, count, item_size, compare);
            return;
        }
    }
}

static int compare_calls(const void *left, const void *right)
{
    const struct call *a = left;
    const struct call *b = right;
    if (a->track != b->track)
        return COMPARE(a->track, b->track);
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(a->rank, b->rank);
}

void sort_calls(struct call *calls, size_t count)
{
    sort_unless_sorted(calls, count, sizeof *calls, compare_calls);
}

size_t track_length(const struct call *calls, size_t count)
{
    size_t length = 0;
    while (length < count && calls[length].track == calls[0].track)
        length++;
    return length;
}

/* A callee ends before its caller. */
static int compare_endings(const void *left, const void *right)
{
    const struct ending *a = left;
    const struct ending *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(b->call, a->call);
}

struct sweep sweep_begin(rk_profile *profile, const struct call *calls, size_t count)
{
    struct ending *endings = array_new(count, sizeof *endings);
    if (!endings) {
        profile_allocated(profile, false);
        return (struct sweep){0};
    }
    for (size_t i = 0; i < count; i++)
        endings[i] = (struct ending){calls[i].end, i};
    array_sort(endings, count, sizeof *endings, compare_endings);
    return (struct sweep){.calls = calls, .count = count, .endings = endings};
}

bool sweep_next(struct sweep *sweep)
{
    if (sweep->ended == sweep->count)
        return false;
    struct ending ending = sweep->endings[sweep->ended];
    sweep->is_start =
        sweep->started < sweep->count && sweep->calls[sweep->started].start < ending.time;
    if (sweep->is_start) {
        sweep->call = sweep->started++;
        sweep->time = sweep->calls[sweep->call].start;
    } else {
        sweep->call = ending.call;
        sweep->time = ending.time;
        sweep->ended++;
    }
    return true;
}

void sweep_free(struct sweep *sweep)
{
    free(sweep->endings);
}
