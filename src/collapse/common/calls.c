#include "collapse/common/calls.h"

static int compare_marks(const void *left, const void *right)
{
    const struct mark *a = left;
    const struct mark *b = right;
    if (a->key != b->key)
        return COMPARE(a->key, b->key);
    if (a->call.start != b->call.start)
        return COMPARE(a->call.start, b->call.start);
    return COMPARE(a->call.rank, b->call.rank);
}

size_t pair_marks(rk_profile *profile, mark_vec *marks, call_vec *calls, enum mark_order order)
{
    VEC(size_t) open = {0};
    size_t stray_ends = 0;
    size_t early_ends = 0; /* Those of the stray ends that have this mark's key and time. */
    vec_sort(marks, compare_marks);
    for (size_t i = 0; i < marks->count && profile->fault == RK_OK; i++) {
        const struct mark *mark = &marks->at[i];
        if (i && mark->key != mark[-1].key)
            open.count = early_ends = 0;
        if (i && mark->call.start != mark[-1].call.start)
            early_ends = 0;
        if (mark->is_end && open.count) {
            calls->at[open.at[--open.count]].end = mark->call.start;
        } else if (mark->is_end) {
            stray_ends++;
            early_ends += order == MARKS_SHUFFLED;
        } else if (early_ends) {
            stray_ends--;
            early_ends--;
        } else {
            profile_allocated(profile,
                              vec_push(calls, mark->call) && vec_push(&open, calls->count - 1));
        }
    }
    vec_free(&open);
    return stray_ends;
}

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
    array_sort(calls, count, sizeof *calls, compare_calls);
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
