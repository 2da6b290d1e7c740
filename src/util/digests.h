/* A table from texts to ids that keeps only a hash of each text. A look-up reads one cache line,
 * where comparing the texts would read three or more.
 *
 * Hashes have 96 bits, so among a million texts two are confused less than once in 10^17 runs.
 * A zeroed table is empty. Id 0 cannot be stored. */
#ifndef UTIL_DIGESTS_H
#define UTIL_DIGESTS_H

#include "util/index.h"
#include "util/span.h"

struct digest {
    uint64_t low;
    uint32_t high;
    uint32_t id; /* It is only set in a table's slots. */
};

struct digests {
    struct digest *slots;
    size_t mask;
    size_t count;
};

/* Hashes a text, and starts loading its slot. Do other work before looking it up. */
static inline struct digest digests_prepare(const struct digests *table, struct span text)
{
    XXH128_hash_t hash = XXH3_128bits(text.at, text.size);
    if (table->slots)
        __builtin_prefetch(&table->slots[hash.low64 & table->mask]);
    return (struct digest){hash.low64, (uint32_t)hash.high64, 0};
}

/* The id that was stored under the digest, or 0. */
static inline uint32_t digests_find(const struct digests *table, struct digest digest)
{
    for (size_t at = digest.low; table->slots; at++) {
        const struct digest *slot = &table->slots[at & table->mask];
        if ((slot->low == digest.low && slot->high == digest.high) || !slot->id)
            return slot->id;
    }
    return 0;
}

/* Returns false when memory runs out. */
bool digests_add(struct digests *table, struct digest digest, uint32_t id);

void digests_free(struct digests *table);

#endif
