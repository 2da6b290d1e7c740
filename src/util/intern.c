#include "util/intern.h"

/* Keys live in blocks that never move, which is why their spans stay valid. */
struct intern_block {
    struct intern_block *previous;
    size_t used;
    size_t capacity;
    uint64_t words[];
};

enum { FIRST_BLOCK_WORDS = 256, LARGEST_BLOCK_WORDS = 128 * 1024 };

/* Ids stay below 2^31, which leaves their users a bit for a flag. */
#define MOST_KEYS ((size_t)INT32_MAX)

void intern_free(struct intern *table)
{
    while (table->blocks) {
        struct intern_block *previous = table->blocks->previous;
        free(table->blocks);
        table->blocks = previous;
    }
    vec_free(&table->keys);
    index_free(&table->index);
    table->failed = false;
}

static struct intern_block *block_with_room(struct intern *table, size_t words)
{
    struct intern_block *last = table->blocks;
    if (last && last->capacity - last->used >= words)
        return last;
    size_t usual = last ? MIN(last->capacity * 2, LARGEST_BLOCK_WORDS) : FIRST_BLOCK_WORDS;
    size_t capacity = MAX(usual, words);
    struct intern_block *block = malloc(sizeof *block + capacity * sizeof *block->words);
    if (block) {
        *block = (struct intern_block){.previous = last, .capacity = capacity};
        table->blocks = block;
    }
    return block;
}

uint32_t intern_insert(struct intern *table, struct span key, uint32_t hash)
{
    size_t words = key.size / sizeof(uint64_t) + 1;
    size_t id = intern_count(table);
    struct intern_block *block = block_with_room(table, words);
    if (!block || id >= MOST_KEYS || !vec_reserve(&table->keys, id) ||
        !index_add(&table->index, hash, (uint32_t)id)) {
        table->failed = true;
        return 0;
    }
    char *copy = (char *)&block->words[block->used];
    block->used += words;
    memcpy(copy, key.at, key.size);
    copy[key.size] = '\0';
    table->keys.at[table->keys.count++] = (struct span){copy, key.size};
    return (uint32_t)id;
}
