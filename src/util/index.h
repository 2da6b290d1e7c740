/* A hash index: from the hash of a key to the ids that may have that key. The keys stay with the
 * owner, who compares them. A zeroed index is empty. Id 0 cannot be stored.
 *
 *     struct probe probe = index_probe(&index, hash);
 *     for (uint32_t id; (id = probe_next(&probe));)
 *         if (has_key(id))
 *             return id;
 */
#ifndef UTIL_INDEX_H
#define UTIL_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct slot {
    uint32_t hash;
    uint32_t id;
};

struct index {
    struct slot *slots;
    size_t mask;
    size_t count;
};

struct probe {
    const struct index *index;
    size_t at;
    uint32_t hash;
};

static inline uint32_t hash_bytes(const void *bytes, size_t size)
{
    return (uint32_t)XXH3_64bits(bytes, size);
}

/* Two rounds of multiplication by 2^64 over the golden ratio: enough for small, dense ids. */
static inline uint32_t hash_pair(uint32_t a, uint32_t b)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t mixed = ((uint64_t)a << 32 | b) * golden;
    return (uint32_t)((mixed ^ mixed >> 32) * golden >> 32);
}

static inline struct probe index_probe(const struct index *index, uint32_t hash)
{
    return (struct probe){index, hash & index->mask, hash};
}

/* The next id that was stored under the hash, or 0. */
static inline uint32_t probe_next(struct probe *probe)
{
    while (probe->index->slots) {
        struct slot slot = probe->index->slots[probe->at];
        probe->at = (probe->at + 1) & probe->index->mask;
        if (!slot.id || slot.hash == probe->hash)
            return slot.id;
    }
    return 0;
}

/* Starts loading what a probe for this hash will need. */
static inline void index_prefetch(const struct index *index, uint32_t hash)
{
    if (index->slots)
        __builtin_prefetch(&index->slots[hash & index->mask]);
}

/* Returns false when memory runs out. */
bool index_add(struct index *index, uint32_t hash, uint32_t id);

void index_free(struct index *index);

#endif
