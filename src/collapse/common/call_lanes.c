#include "collapse/common/call_lanes.h"

#include "collapse/common/tracer.h"

struct layout {
    const struct lane_plan *timeline;
    rk_profile *profile;
    int64_t origin;
    /* Groups of calls that share a lane, each as a call whose track is its thread and whose rank is
     * its number. The track of a call becomes the number of its tree, and then that of its lane. */
    call_vec trees;
    VEC(const struct call *) open;
    size_t cuts;
    size_t concurrent_calls;
};

static int64_t length_of(const struct call *call)
{
    return call->end - call->start;
}

/* Puts a call among the open ones, above all that are as long. Returns its depth. */
static size_t open_call(struct layout *layout, const struct call *call)
{
    size_t depth = layout->open.count;
    if (!profile_allocated(layout->profile, vec_push(&layout->open, call)))
        return depth;
    for (; depth && length_of(layout->open.at[depth - 1]) < length_of(call); depth--)
        layout->open.at[depth] = layout->open.at[depth - 1];
    layout->open.at[depth] = call;
    return depth;
}

/* Takes an open call out, and moves those above it down. Returns the depth that it had. */
static size_t close_call(struct layout *layout, const struct call *call)
{
    const struct call *moved = NULL;
    for (size_t depth = layout->open.count; depth-- > 0;) {
        const struct call *found = layout->open.at[depth];
        layout->open.at[depth] = moved;
        moved = found;
        if (found == call) {
            layout->open.count--;
            return depth;
        }
    }
    return 0;
}

/* Stacks the calls of one track, in a lane if there is one. Returns how many cuts that takes, but
 * gives up once there are more than calls. */
static size_t stack_calls(struct layout *layout, const struct call *calls, size_t count,
                          struct tracer *lane)
{
    struct sweep sweep = sweep_begin(layout->profile, calls, count);
    size_t cuts = 0;
    layout->open.count = 0;
    while (cuts <= count && layout->profile->fault == RK_OK && sweep_next(&sweep)) {
        const struct call *call = &calls[sweep.call];
        size_t others = layout->open.count - !sweep.is_start;
        size_t depth = sweep.is_start ? open_call(layout, call) : close_call(layout, call);
        cuts += others - depth;
        if (!lane)
            continue;
        tracer_advance(lane, microseconds_of(sweep.time - layout->origin));
        if (sweep.is_start)
            tracer_begin(lane, depth, call->location);
        else
            tracer_end(lane, depth);
    }
    sweep_free(&sweep);
    return cuts;
}

static uint32_t add_tree(struct layout *layout, const struct call *root)
{
    uint32_t number = (uint32_t)layout->trees.count;
    struct call tree = {.start = root->start, .end = root->end, .rank = number};
    tree.track = root->thread;
    profile_allocated(layout->profile, vec_push(&layout->trees, tree));
    return number;
}

/* A call joins the tree of the innermost open call of its track if it fits inside that. */
static void grow_trees(struct layout *layout, struct call *calls, size_t count)
{
    layout->open.count = 0;
    for (struct call *call = calls; call < calls + count; call++) {
        while (layout->open.count && vec_last(&layout->open)->end <= call->start)
            layout->open.count--;
        const struct call *caller = layout->open.count ? vec_last(&layout->open) : NULL;
        bool fits = caller && call->end <= caller->end;
        call->track = fits ? caller->track : add_tree(layout, call);
        call->thread = fits ? caller->thread : call->thread;
        if (fits || !caller)
            profile_allocated(layout->profile, vec_push(&layout->open, call));
    }
}

/* Calls that would be cut more than once each are not a thread's stack, whatever the file says. */
static void group_track(struct layout *layout, struct call *calls, size_t count)
{
    size_t cuts = layout->timeline->is_concurrent ? 0 : stack_calls(layout, calls, count, NULL);
    if (layout->timeline->is_concurrent || cuts > count) {
        layout->concurrent_calls += cuts ? count : 0;
        grow_trees(layout, calls, count);
        return;
    }
    layout->cuts += cuts;
    uint32_t tree = add_tree(layout, calls);
    for (size_t i = 0; i < count; i++)
        calls[i].track = tree;
}

/* Gives the trees of one thread as few lanes as they need, numbered from `*lane_count`. */
static void pack_trees(rk_profile *profile, const struct call *trees, size_t count,
                       uint32_t *lane_of_tree, uint32_t *lane_count)
{
    id_vec free_lanes = {0};
    struct sweep sweep = sweep_begin(profile, trees, count);
    while (sweep_next(&sweep)) {
        uint32_t *lane = &lane_of_tree[trees[sweep.call].rank];
        if (sweep.is_start)
            *lane = free_lanes.count ? free_lanes.at[--free_lanes.count] : (*lane_count)++;
        else
            profile_allocated(profile, vec_push(&free_lanes, *lane));
    }
    sweep_free(&sweep);
    vec_free(&free_lanes);
}

static void assign_lanes(struct layout *layout, call_vec *calls)
{
    call_vec *trees = &layout->trees;
    uint32_t *lane_of_tree = array_new(trees->count, sizeof *lane_of_tree);
    if (!lane_of_tree) {
        profile_allocated(layout->profile, false);
        return;
    }
    uint32_t lane_count = 0;
    sort_calls(trees->at, trees->count);
    for (size_t i = 0, length = 0; i < trees->count; i += length) {
        length = track_length(&trees->at[i], trees->count - i);
        pack_trees(layout->profile, &trees->at[i], length, lane_of_tree, &lane_count);
    }
    for (size_t i = 0; i < calls->count; i++)
        calls->at[i].track = lane_of_tree[calls->at[i].track];
    free(lane_of_tree);
}

static void add_lanes(struct layout *layout, call_vec *calls)
{
    const struct lane_plan *timeline = layout->timeline;
    struct thread_variety variety = {0};
    for (size_t i = 0; i < calls->count; i++) {
        threads_include(timeline->threads, &variety, calls->at[i].thread);
        layout->origin = MIN(layout->origin, calls->at[i].start);
    }
    sort_calls(calls->at, calls->count);
    for (size_t i = 0, length = 0; i < calls->count; i += length) {
        struct tracer lane = {
            .reading = timeline->reading,
            .column = timeline->column,
            .is_charted = timeline->is_charted,
            .context = threads_context(timeline->threads, &variety, calls->at[i].thread),
        };
        length = track_length(&calls->at[i], calls->count - i);
        stack_calls(layout, &calls->at[i], length, &lane);
        tracer_free(&lane);
    }
}

static void note_overlaps(const struct layout *layout)
{
    struct reading *reading = layout->timeline->reading;
    if (layout->cuts)
        reading_note(reading,
                     "calls overlap without nesting, so the shorter is drawn in parts (cuts: %zu)",
                     layout->cuts);
    if (layout->concurrent_calls)
        reading_note(reading,
                     "%zu calls overlap too much to be one thread's stack, so they get extra lanes",
                     layout->concurrent_calls);
}

void lanes_add(const struct lane_plan *timeline, call_vec *calls)
{
    struct layout layout = {
        .timeline = timeline, .profile = timeline->reading->profile, .origin = LATEST_TIME};
    sort_calls(calls->at, calls->count);
    for (size_t i = 0, length = 0; i < calls->count; i += length) {
        length = track_length(&calls->at[i], calls->count - i);
        group_track(&layout, &calls->at[i], length);
    }
    if (layout.profile->fault == RK_OK)
        assign_lanes(&layout, calls);
    if (layout.profile->fault == RK_OK)
        add_lanes(&layout, calls);
    if (timeline->is_charted)
        note_overlaps(&layout);
    vec_free(&layout.trees);
    vec_free(&layout.open);
}
