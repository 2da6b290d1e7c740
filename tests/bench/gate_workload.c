/* A small log indexer for gate.js to record. Its argument plants a regression: with "leaf" one
 * function does more work, and with "spread" one makes more calls to helpers that others use too.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINES = 4096, WIDTH = 96, SLOTS = 1 << 20, ROUNDS = 60 };

struct job {
    char lines[LINES][WIDTH];
    uint32_t keys[LINES];
    uint32_t slots[SLOTS];
    int checksum_passes;
    int summary_fields;
};

static uint32_t hash_text(const char *text, size_t size)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)text[i]) * 16777619U;
    return hash;
}

static size_t put_number(char *out, uint64_t number, unsigned base)
{
    size_t size = 0;
    for (; number; number /= base)
        out[size++] = (char)('0' + number % base);
    return size;
}

static uint32_t count_letters(const char *text, size_t size)
{
    uint32_t letters = 0;
    for (size_t i = 0; i < size; i++)
        letters += text[i] >= '5' && text[i] <= 'z';
    return letters;
}

static uint32_t checksum(const char *line, int passes)
{
    uint32_t sum = 1;
    for (int i = 0; i < passes * WIDTH / 4; i++)
        sum = (sum * 31 + (unsigned char)line[i % WIDTH]) % 65521;
    return sum;
}

static uint32_t route_key(const struct job *job, const char *line)
{
    return checksum(line, job->checksum_passes) ^ hash_text(line, WIDTH);
}

static void write_lines(struct job *job, uint64_t seed)
{
    for (size_t i = 0; i < LINES; i++) {
        for (size_t at = 0; at + 20 < WIDTH; at++) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            at += put_number(job->lines[i] + at, seed, 10);
        }
        job->keys[i] = count_letters(job->lines[i], WIDTH);
    }
}

static void build_index(struct job *job)
{
    for (size_t i = 0; i < LINES; i++) {
        job->keys[i] += route_key(job, job->lines[i]);
        for (uint32_t slot = job->keys[i], probes = 0; probes < 4; probes++)
            slot = slot * 2654435761U + job->slots[slot % SLOTS]++;
    }
}

static int by_key(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static uint32_t summarize(const struct job *job)
{
    char field[WIDTH] = {0};
    uint32_t digest = 0;
    for (size_t i = 0; i < (size_t)job->summary_fields; i++) {
        put_number(field, (uint64_t)job->keys[i % LINES] << 24 | digest, 10);
        digest += hash_text(field, WIDTH / 3) + count_letters(field, WIDTH / 2);
    }
    return digest;
}

int main(int argc, char **argv)
{
    const char *plant = argc > 1 ? argv[1] : "";
    struct job *job = calloc(1, sizeof *job);
    if (!job)
        return 1;
    job->checksum_passes = strcmp(plant, "leaf") == 0 ? 3 : 2;
    job->summary_fields = strcmp(plant, "spread") == 0 ? LINES * 3 / 2 : LINES;
    uint32_t digest = 0;
    for (int round = 0; round < ROUNDS; round++) {
        write_lines(job, digest + (uint32_t)round);
        build_index(job);
        qsort(job->keys, LINES, sizeof *job->keys, by_key);
        digest += summarize(job);
    }
    printf("%u\n", digest);
    free(job);
    return 0;
}
