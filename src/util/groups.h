/* Items grouped by a small key, in linear time: a counting sort of their indexes. */
#ifndef UTIL_GROUPS_H
#define UTIL_GROUPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct groups {
    uint32_t *starts; /* The items with key K are from starts[K] up to starts[K + 1], */
    uint32_t *ids;    /* here, in their own order. */
};

/* One key in each item of an array. */
struct keys {
    const void *items;
    size_t item_size;
    size_t offset;
    size_t first; /* Items before this one are left out. */
    size_t count;
    size_t limit; /* Every key is below it. */
};

/* The keys that are a uint32_t field of each item in a VEC of `type`. */
#define KEYS_OF(vec, type, field, key_limit)                                                       \
    ((struct keys){(vec)->at, sizeof(type), offsetof(type, field), 0, (vec)->count, (key_limit)})

/* Returns false when memory runs out. Either way, release the result with groups_free(). */
bool groups_init(struct groups *groups, struct keys keys);
void groups_free(struct groups *groups);

#endif
