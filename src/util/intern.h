/* Interning: each distinct run of bytes is stored once, and known by a dense id.
 *
 * A zeroed table is empty, and id 0 is always the empty key. Running out of memory sets `failed`
 * and yields 0, so a caller interns any number of keys and checks once. */
#ifndef UTIL_INTERN_H
#define UTIL_INTERN_H

#include "util/index.h"
#include "util/span.h"
#include "util/vec.h"

struct intern {
    VEC(struct span) keys; /* The key with id N is at N - 1. */
    struct index index;
    struct intern_block *blocks;
    bool failed;
};

void intern_free(struct intern *table);

/* One more than the greatest id. */
static inline size_t intern_count(const struct intern *table)
{
    return table->keys.count + 1;
}

/* Lends a key for the life of the table. It is aligned for any struct of integers, and followed
 * by a NUL. */
static inline struct span intern_key(const struct intern *table, uint32_t id)
{
    return id ? table->keys.at[id - 1] : SPAN("");
}

/* For the functions below. */
uint32_t intern_insert(struct intern *table, struct span key, uint32_t hash);

static inline uint32_t intern_find_hashed(const struct intern *table, struct span key,
                                          uint32_t hash)
{
    struct probe probe = index_probe(&table->index, hash);
    uint32_t id = probe_next(&probe);
    while (id && !span_equal(table->keys.at[id - 1], key))
        id = probe_next(&probe);
    return id;
}

/* The key's id, or 0 if the table does not have it. */
static inline uint32_t intern_find(const struct intern *table, struct span key)
{
    return intern_find_hashed(table, key, hash_bytes(key.at, key.size));
}

/* The key's id. A new key gets the next one, which is what intern_count() was. */
static inline uint32_t intern_add(struct intern *table, struct span key)
{
    uint32_t hash = hash_bytes(key.at, key.size);
    uint32_t id = intern_find_hashed(table, key, hash);
    return id || !key.size ? id : intern_insert(table, key, hash);
}

/* The bytes of a number, or of a struct without padding, as a key. */
#define BYTES_OF(object) ((struct span){(const char *)&(object), sizeof(object)})

#endif
