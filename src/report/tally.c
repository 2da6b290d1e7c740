/* The weight of each function. A walk over the prefix table counts a function only where it first
 * stands on a path, so recursion counts once. */
#include "report/tally.h"
#include "model/paths.h"

struct function_sums {
    struct weights own;
    struct weights total;
    struct weights recorded;
    uint32_t open_calls;    /* On the path being walked, */
    uint32_t open_recorded; /* and those of them that are not guessed. */
};

struct visit {
    stack_id stack;
    uint32_t next_child;
};

struct walk {
    const rk_profile *profile;
    string_id *names;
    struct weights *below;           /* For each stack. */
    struct function_sums *functions; /* For each name. */
    struct groups children;
    VEC(struct visit) path;
};

static void add_weights(struct weights *sum, struct weights more)
{
    sum->weight += more.weight;
    sum->baseline += more.baseline;
}

static struct function_sums *function_at(const struct walk *walk, stack_id stack)
{
    return &walk->functions[walk->names[frame_location(
        stacks_leaf(&walk->profile->stacks, stack))]];
}

static void sum_stacks(const struct walk *walk)
{
    const rk_profile *profile = walk->profile;
    for (sample_id id = 0; id < profile->samples.count; id++) {
        stack_id stack = profile->samples.at[id].stack;
        add_weights(&walk->below[stack], profile_weights(profile, id));
        add_weights(&function_at(walk, stack)->own, profile_weights(profile, id));
    }
    for (stack_id id = (stack_id)profile->stacks.entries.count - 1; id > 0; id--)
        add_weights(&walk->below[stacks_parent(&profile->stacks, id)], walk->below[id]);
}

static bool is_recorded(const struct walk *walk, stack_id stack)
{
    return !frame_is_guessed(stacks_leaf(&walk->profile->stacks, stack));
}

static bool enter(struct walk *walk, stack_id stack)
{
    struct function_sums *function = function_at(walk, stack);
    if (stack != EMPTY_STACK && function->open_calls++ == 0)
        add_weights(&function->total, walk->below[stack]);
    if (stack != EMPTY_STACK && is_recorded(walk, stack) && function->open_recorded++ == 0)
        add_weights(&function->recorded, walk->below[stack]);
    return vec_push(&walk->path, (struct visit){stack, walk->children.starts[stack]});
}

static bool walk_stacks(struct walk *walk)
{
    bool has_memory = enter(walk, EMPTY_STACK);
    while (has_memory && walk->path.count) {
        struct visit *visit = &vec_last(&walk->path);
        if (visit->next_child < walk->children.starts[visit->stack + 1]) {
            has_memory = enter(walk, walk->children.ids[visit->next_child++]);
            continue;
        }
        function_at(walk, visit->stack)->open_calls--;
        function_at(walk, visit->stack)->open_recorded -= is_recorded(walk, visit->stack);
        walk->path.count--;
    }
    return has_memory;
}

static bool add_rows(rk_report *report, const struct walk *walk)
{
    report->now.total = walk->below[EMPTY_STACK].weight;
    report->before.total = walk->below[EMPTY_STACK].baseline;
    for (string_id name = 0; name < intern_count(&walk->profile->symbols.strings); name++) {
        const struct function_sums *sums = &walk->functions[name];
        if (!sums->total.weight && !sums->total.baseline)
            continue;
        struct row row = {
            .name = intern_key(&report->texts,
                               intern_add(&report->texts, profile_string(walk->profile, name))),
            .now = {sums->own.weight, sums->total.weight,
                    sums->total.weight - sums->recorded.weight},
            .before = {sums->own.baseline, sums->total.baseline,
                       sums->total.baseline - sums->recorded.baseline},
        };
        if (!vec_push(&report->rows, row))
            return false;
    }
    return true;
}

bool tally_functions(rk_report *report, const rk_profile *profile)
{
    struct walk walk = {
        .profile = profile,
        .names = names_of_locations(&profile->symbols),
        .below = array_new(profile->stacks.entries.count, sizeof *walk.below),
        .functions = array_new(intern_count(&profile->symbols.strings), sizeof *walk.functions),
    };
    bool has_memory = walk.names && walk.below && walk.functions &&
                      group_children(&walk.children, &profile->stacks);
    if (has_memory)
        sum_stacks(&walk);
    has_memory = has_memory && walk_stacks(&walk) && add_rows(report, &walk);
    free(walk.names);
    free(walk.below);
    free(walk.functions);
    groups_free(&walk.children);
    vec_free(&walk.path);
    return has_memory;
}
