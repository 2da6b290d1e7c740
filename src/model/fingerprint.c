#include "model/profile.h"

#include <xxhash.h>

#define HASH_VEC(vec, seed) XXH3_64bits_withSeed((vec)->at, (vec)->count * sizeof *(vec)->at, seed)

/* Names that no stack uses are left out, since a stage may add those and change nothing. */
static uint64_t hash_names(const rk_profile *profile, uint64_t hash)
{
    location_id last = 0;
    /* The latest location is usually in one of the latest entries, which ends the search. */
    size_t latest = intern_count(&profile->symbols.locations) - 1;
    for (size_t i = profile->stacks.entries.count; last < latest && i-- > 0;)
        last = MAX(last, frame_location(profile->stacks.entries.at[i].frame));
    for (location_id id = 1; id <= last; id++) {
        struct span name = symbols_name(&profile->symbols, id);
        hash = XXH3_64bits_withSeed(name.at, name.size, hash);
    }
    return hash;
}

uint64_t profile_fingerprint(const rk_profile *profile)
{
    uint64_t hash = hash_names(profile, profile->is_chart);
    hash = HASH_VEC(&profile->stacks.entries, hash);
    hash = HASH_VEC(&profile->samples, hash);
    hash = HASH_VEC(&profile->steps, hash);
    hash = HASH_VEC(&profile_weight_column(profile)->values, hash);
    if (profile->baseline != NO_COLUMN)
        hash = HASH_VEC(&profile->columns.at[profile->baseline].values, hash);
    return hash;
}
