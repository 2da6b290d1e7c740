#include "tree/sums.h"

static void add_to_callers(int64_t *values, const struct stacks *table)
{
    for (size_t id = table->entries.count - 1; id > 0; id--) {
        __builtin_prefetch(&values[parent_soon_down(table, id)]);
        values[table->entries.at[id].parent] += values[id];
    }
}

static double largest_change(const struct sums *sums, const struct paths *paths,
                             const rk_tree *tree)
{
    double largest = 0;
    for (size_t path = 1; path < paths_count(paths); path++)
        tree_note_change(tree, &largest, sums->totals[path], sums->baselines[path]);
    return largest;
}

static bool has_joins_for(const rk_profile *profile, int sum)
{
    for (join_id id = 1; id < intern_count(&profile->joins); id++)
        if (guess_counts_in(profile_join(profile, id), sum))
            return true;
    return false;
}

/* Returns the weight that passes through the guessed entries of each path, or NULL when memory runs
 * out. */
static double *sum_guesses(const struct paths *paths, int sum)
{
    const rk_profile *profile = paths->profile;
    const struct stacks *stacks = &profile->stacks;
    double *through = array_new(stacks->entries.count, sizeof *through);
    double *sums = through ? array_new(paths_count(paths), sizeof *sums) : NULL;
    for (sample_id id = 0; sums && id < profile->samples.count; id++) {
        const struct sample *sample = &profile->samples.at[id];
        struct weights weights = profile_weights(profile, id);
        if (sample->join && guess_counts_in(profile_join(profile, sample->join), sum))
            through[sample->stack] += (double)weights.weight + (double)weights.baseline;
    }
    for (stack_id id = (stack_id)stacks->entries.count - 1; sums && id > 0; id--) {
        through[stacks_parent(stacks, id)] += through[id];
        if (frame_is_guessed(stacks_leaf(stacks, id)))
            sums[paths_of_stack(paths, id)] += through[id];
    }
    free(through);
    return sums;
}

bool sums_init(struct sums *sums, const struct paths *paths, rk_tree *tree)
{
    const rk_profile *profile = paths->profile;
    *sums = (struct sums){.has_own = array_new(paths_count(paths), sizeof(bool)),
                          .totals = array_new(paths_count(paths), sizeof(int64_t))};
    if (tree->is_differential)
        sums->baselines = array_new(paths_count(paths), sizeof(int64_t));
    if (!sums->has_own || !sums->totals || (tree->is_differential && !sums->baselines))
        return false;

    for (sample_id id = 0; id < profile->samples.count; id++) {
        struct weights weights = profile_weights(profile, id);
        stack_id path = paths_of_sample(paths, id);
        sums->has_own[path] |= weights.weight || (sums->baselines && weights.baseline);
        sums->totals[path] += weights.weight;
        if (sums->baselines)
            sums->baselines[path] += weights.baseline;
    }
    if (sums->baselines) {
        tree->largest_own_change = largest_change(sums, paths, tree);
        add_to_callers(sums->baselines, paths->table);
    }
    add_to_callers(sums->totals, paths->table);
    if (sums->baselines)
        tree->largest_total_change = largest_change(sums, paths, tree);

    for (int sum = 0; sum < GUESS_SUMS; sum++) {
        if (!has_joins_for(profile, sum))
            continue;
        sums->guesses[sum] = sum_guesses(paths, sum);
        if (!sums->guesses[sum])
            return false;
    }
    return true;
}

void sums_free(struct sums *sums)
{
    free(sums->has_own);
    free(sums->totals);
    free(sums->baselines);
    for (int sum = 0; sum < GUESS_SUMS; sum++)
        free(sums->guesses[sum]);
}
