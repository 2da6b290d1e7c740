/* Giving each function one name in several profiles. */
#include "model/rewrite.h"
#include "report/runs.h"

struct renaming {
    const rk_runs *runs;
    rk_profile *profile;
    uint32_t *row_of_plain; /* 1 + the row of each plain name in this profile's run. */
    location_id *locations; /* What becomes of each. */
};

static location_id rename_location(const struct renaming *renaming, location_id location)
{
    const struct names *names = &renaming->runs->names;
    rk_profile *profile = renaming->profile;
    string_id name = symbols_name_id(&profile->symbols, location);
    uint32_t spelling = intern_find(&names->texts, profile_string(profile, name));
    uint32_t plain = spelling ? names->parts.at[spelling].plain : 0;
    if (!renaming->row_of_plain[plain])
        return location;
    uint32_t common = renaming->runs->row_names.at[renaming->row_of_plain[plain] - 1];
    if (common == spelling)
        return location;

    struct span text = intern_key(&names->texts, common);
    if (common != plain && !span_ends(text, " (earlier)")) {
        struct former_name former = {name, symbols_add_string(&profile->symbols, text)};
        profile_allocated(profile, vec_push(&profile->comparison.former_names, former));
    }
    return symbols_rename(&profile->symbols, location, text);
}

static void replace_locations(rk_profile *profile, const location_id *locations)
{
    stack_id *stacks = array_new(profile->stacks.entries.count, sizeof *stacks);
    struct rewrite rewrite;
    if (profile_allocated(profile, stacks) && rewrite_begin(&rewrite, profile)) {
        for (stack_id id = 1; id < rewrite.old_stacks.entries.count; id++) {
            frame_id frame = stacks_leaf(&rewrite.old_stacks, id);
            stacks[id] =
                stacks_add_frame(&profile->stacks, stacks[stacks_parent(&rewrite.old_stacks, id)],
                                 locations[frame_location(frame)] | (frame & FRAME_GUESSED));
        }
        for (sample_id id = 0; id < rewrite.old_sample_count; id++) {
            struct sample sample = rewrite.old_samples[id];
            sample.stack = stacks[sample.stack];
            rewrite_keep(&rewrite, id, sample);
        }
        rewrite_finish(&rewrite);
    }
    free(stacks);
}

static rk_status rename_functions(rk_profile *profile, const rk_runs *runs, size_t run,
                                  rk_error *error)
{
    size_t location_count = intern_count(&profile->symbols.locations);
    struct renaming renaming = {runs, profile,
                                array_new(intern_count(&runs->names.texts), sizeof(uint32_t)),
                                array_new(location_count, sizeof(location_id))};
    if (profile_allocated(profile, renaming.row_of_plain && renaming.locations)) {
        for (size_t i = 0; i < runs->cells.count; i++) {
            const struct cell *cell = &runs->cells.at[i];
            if (cell->run == run)
                renaming.row_of_plain[runs->names.parts.at[cell->spelling].plain] = cell->row + 1;
        }
        bool has_changes = false;
        for (location_id id = 1; id < location_count; id++) {
            renaming.locations[id] = rename_location(&renaming, id);
            has_changes |= renaming.locations[id] != id;
        }
        if (has_changes)
            replace_locations(profile, renaming.locations);
    }
    free(renaming.row_of_plain);
    free(renaming.locations);
    return profile_check(profile, error);
}

rk_status rk_profiles_match_names(rk_profile *const *profiles, size_t count, rk_error *error)
{
    rk_runs *runs = NULL;
    rk_status status = rk_runs_new(&runs, error);
    for (size_t i = 0; status == RK_OK && i < count; i++)
        status = rk_runs_add_profile(runs, profiles[i], error);
    if (status == RK_OK)
        status = rk_runs_match(runs, error);
    for (size_t i = 0; status == RK_OK && i < count; i++)
        status = rename_functions(profiles[i], runs, i, error);
    rk_runs_free(runs);
    return status;
}
