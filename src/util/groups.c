#include "util/groups.h"

#include "util/vec.h"

#include <string.h>

enum { ITEMS_AHEAD = 64 };

static uint32_t key_at(const struct keys *keys, size_t index)
{
    uint32_t key = 0;
    memcpy(&key, (const char *)keys->items + index * keys->item_size + keys->offset, sizeof key);
    return key;
}

bool groups_init(struct groups *groups, struct keys keys)
{
    uint32_t *starts = groups->starts = array_new(keys.limit + 1, sizeof *starts);
    uint32_t *ids = groups->ids = array_new(keys.count, sizeof *ids);
    if (!starts || !ids)
        return false;
    for (size_t i = keys.first; i < keys.count; i++) {
        __builtin_prefetch(&starts[key_at(&keys, MIN(i + ITEMS_AHEAD, keys.count - 1))]);
        starts[key_at(&keys, i)]++;
    }
    for (size_t key = 1; key <= keys.limit; key++)
        starts[key] += starts[key - 1];
    /* Filling from the back moves each group's end down to its start. */
    for (size_t i = keys.count; i-- > keys.first;) {
        __builtin_prefetch(&starts[key_at(&keys, i - MIN(i - keys.first, ITEMS_AHEAD))]);
        ids[--starts[key_at(&keys, i)]] = (uint32_t)i;
    }
    return true;
}

void groups_free(struct groups *groups)
{
    free(groups->starts);
    free(groups->ids);
}
