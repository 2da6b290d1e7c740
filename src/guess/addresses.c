#include "guess/addresses.h"

/* How many of a place's matches are examined on each side in time. */
enum { MOST_MATCHES = 24 };

/* What it says, in nats, when one more frame is at the same place in two stacks, and when it also
 * has the same return address. */
#define SAME_PLACE_INFORMATION 0.1F
#define SAME_RETURN_INFORMATION 0.25F

struct place {
    uint64_t stack_pointer;
    lane_id lane;
    name_id name;
};

/* Loads the names and the addresses of a fragment's frames. Both lists are left empty unless every
 * frame has an address, which is not so after a filter has changed the stack. */
static bool load_frames(const struct fragments *fragments, fragment_id id, id_vec *names,
                        address_list *addresses)
{
    const struct source *source = fragment_source(fragments, id);
    const rk_profile *profile = source->profile;
    const struct sample *sample = fragment_sample(fragments, id);
    size_t depth = fragment_depth(fragments, id);
    names->count = addresses->count = 0;
    if (!vec_reserve(names, depth) || !vec_reserve(addresses, depth))
        return false;
    stack_id stack = sample->stack;
    addresses_id address = sample->addresses;
    size_t left = depth;
    for (; left > 0 && address; left--) {
        names->at[left - 1] = source->names[stacks_leaf(&profile->stacks, stack)];
        addresses->at[left - 1] = evidence_leaf_address(profile, address);
        stack = stacks_parent(&profile->stacks, stack);
        address = stacks_parent(&profile->evidence.address_stacks, address);
    }
    if (!left && !address)
        names->count = addresses->count = depth;
    return true;
}

static bool load_own(const struct address_index *index, fragment_id id, struct scratch *scratch)
{
    return load_frames(index->fragments, id, &scratch->own, &scratch->own_addresses);
}

static struct place place_at(const struct address_index *index, fragment_id id,
                             const struct scratch *scratch, size_t position)
{
    return (struct place){scratch->own_addresses.at[position].stack_pointer,
                          index->fragments->list.at[id].lane, scratch->own.at[position]};
}

static bool find_places(struct address_index *index, struct intern *places, struct scratch *scratch)
{
    const struct fragments *fragments = index->fragments;
    for (size_t rank = 0; rank < fragments->by_time.count; rank++) {
        fragment_id id = fragments->by_time.at[rank];
        if (fragments->list.at[id].state == STATE_COMPLETE)
            continue;
        if (!load_own(index, id, scratch))
            return false;
        if (scratch->own.count && scratch->own_addresses.at[0].stack_pointer) {
            struct place place = place_at(index, id, scratch, 0);
            index->places[id] = intern_add(places, BYTES_OF(place));
        }
    }
    return !places->failed;
}

static bool find_matches(struct address_index *index, const struct intern *places,
                         struct scratch *scratch)
{
    for (uint32_t rank = 0; rank < index->fragments->by_time.count; rank++) {
        fragment_id id = index->fragments->by_time.at[rank];
        if (!load_own(index, id, scratch))
            return false;
        for (uint32_t position = 1; position < scratch->own.count; position++) {
            struct place place = place_at(index, id, scratch, position);
            struct address_match match = {intern_find(places, BYTES_OF(place)), rank, position};
            if (match.place && !vec_push(&index->matches, match))
                return false;
        }
    }
    return true;
}

bool address_index_init(struct address_index *index, const struct fragments *fragments,
                        const rk_guess_options *options, const uint32_t *powers)
{
    *index = (struct address_index){
        .fragments = fragments,
        .powers = powers,
        .least_overlap = (uint32_t)options->overlap,
        .places = array_new(fragments->list.count, sizeof *index->places),
    };
    struct intern places = {0};
    struct scratch scratch = {0};
    bool has_memory = index->places && find_places(index, &places, &scratch) &&
                      find_matches(index, &places, &scratch) &&
                      groups_init(&index->by_place, KEYS_OF(&index->matches, struct address_match,
                                                            place, intern_count(&places)));
    intern_free(&places);
    scratch_free(&scratch);
    return has_memory;
}

void address_index_free(struct address_index *index)
{
    free(index->places);
    vec_free(&index->matches);
    groups_free(&index->by_place);
}

/* Counts the frames that agree from the match on, and adds up what they say. */
static uint32_t measure_agreement(const struct scratch *scratch, uint32_t position,
                                  float *information)
{
    size_t most = MIN(scratch->own.count, scratch->other.count - position);
    uint32_t count = 0;
    for (; count < most; count++) {
        struct frame_address own = scratch->own_addresses.at[count];
        struct frame_address other = scratch->other_addresses.at[position + count];
        if (own.stack_pointer != other.stack_pointer ||
            scratch->own.at[count] != scratch->other.at[position + count])
            break;
        *information += SAME_PLACE_INFORMATION;
        if (own.return_address && own.return_address == other.return_address)
            *information += SAME_RETURN_INFORMATION;
    }
    return count;
}

static bool add_match(const struct address_index *index, fragment_id id,
                      const struct address_match *match, struct scratch *scratch,
                      struct found *found)
{
    const struct fragments *fragments = index->fragments;
    fragment_id donor = fragments->by_time.at[match->rank];
    if (donor == id || fragments->list.at[donor].context != fragments->list.at[id].context)
        return true;
    if (!load_frames(fragments, donor, &scratch->other, &scratch->other_addresses))
        return false;
    float information = 0;
    uint32_t overlap = measure_agreement(scratch, match->position, &information);
    uint32_t rank = fragments->ranks[id];
    float distance = (float)(MAX(rank, match->rank) - MIN(rank, match->rank));
    struct candidate candidate = {.donor = donor,
                                  .callers = match->position,
                                  .overlap = capped_overlap(overlap),
                                  .evidence = EVIDENCE_ADDRESSES,
                                  .score = 1 / distance};
    for (uint32_t i = 0; i < match->position; i++)
        candidate.hash +=
            (uint32_t)fragments->sources->name_hashes.at[scratch->other.at[i]] * index->powers[i];
    if (overlap >= index->least_overlap)
        found_add(found, candidate, information);
    return true;
}

/* The first of a place's matches that is not earlier than the rank. */
static uint32_t first_from(const struct address_index *index, uint32_t place, uint32_t rank)
{
    uint32_t low = index->by_place.starts[place];
    for (uint32_t high = index->by_place.starts[place + 1]; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (index->matches.at[index->by_place.ids[middle]].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool find_by_address(const struct address_index *index, fragment_id id, struct scratch *scratch,
                     struct found *found)
{
    uint32_t place = index->places[id];
    if (!place)
        return true;
    uint32_t middle = first_from(index, place, index->fragments->ranks[id]);
    uint32_t at = middle - MIN(middle - index->by_place.starts[place], MOST_MATCHES);
    uint32_t end = MIN(middle + MOST_MATCHES, index->by_place.starts[place + 1]);
    bool has_memory = load_own(index, id, scratch);
    for (; has_memory && at < end; at++)
        has_memory =
            add_match(index, id, &index->matches.at[index->by_place.ids[at]], scratch, found);
    found_rank(found, 1);
    return has_memory;
}
