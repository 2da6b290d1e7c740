#include "model/profile.h"

void sample_evidence_free(struct sample_evidence *evidence)
{
    intern_free(&evidence->addresses);
    stacks_free(&evidence->address_stacks);
    vec_free(&evidence->sightings);
}

static addresses_id add_address(struct sample_evidence *evidence, addresses_id callers,
                                struct frame_address address)
{
    return stacks_add_frame(&evidence->address_stacks, callers,
                            intern_add(&evidence->addresses, BYTES_OF(address)));
}

addresses_id evidence_add_addresses(rk_profile *profile, const struct frame_address *addresses,
                                    size_t count)
{
    addresses_id id = 0;
    for (size_t i = 0; profile->evidence.is_kept && i < count; i++)
        id = add_address(&profile->evidence, id, addresses[i]);
    return id;
}

struct frame_address evidence_leaf_address(const rk_profile *profile, addresses_id id)
{
    const struct sample_evidence *evidence = &profile->evidence;
    struct frame_address address = {0};
    struct span bytes =
        intern_key(&evidence->addresses, stacks_leaf(&evidence->address_stacks, id));
    memcpy(&address, bytes.at, bytes.size);
    return address;
}

addresses_id evidence_copy_addresses(rk_profile *profile, const rk_profile *from, addresses_id id)
{
    id_vec entries = {0};
    for (; id && profile_allocated(profile, vec_push(&entries, id));)
        id = stacks_parent(&from->evidence.address_stacks, id);
    addresses_id copy = 0;
    for (size_t i = entries.count; i-- > 0;)
        copy = add_address(&profile->evidence, copy, evidence_leaf_address(from, entries.at[i]));
    vec_free(&entries);
    return copy;
}

void evidence_add_sighting(rk_profile *profile, uint32_t sample, struct sighting sighting)
{
    struct sample_evidence *evidence = &profile->evidence;
    if (!sighting.is_known ||
        !profile_allocated(profile, vec_extend(&evidence->sightings, (size_t)sample + 1)))
        return;
    struct sighting *seen = &evidence->sightings.at[sample];
    if (seen->is_known) {
        sighting.first = MIN(sighting.first, seen->first);
        sighting.last = MAX(sighting.last, seen->last);
    }
    *seen = sighting;
}

struct sighting evidence_sighting(const struct sample_evidence *evidence, uint32_t sample)
{
    return sample < evidence->sightings.count ? evidence->sightings.at[sample]
                                              : (struct sighting){0};
}

void evidence_shift_times(struct sample_evidence *evidence, int64_t origin)
{
    for (size_t i = 0; i < evidence->sightings.count; i++) {
        evidence->sightings.at[i].first -= origin;
        evidence->sightings.at[i].last -= origin;
    }
}
