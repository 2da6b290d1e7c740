#include "guess/labels.h"

/* The labels with which our own pprof output describes its guesses are no evidence. */
static bool is_evidence(const rk_profile *profile, const struct label *label)
{
    return !label->is_number && !span_starts(profile_string(profile, label->key), "rekindle.");
}

uint64_t *hash_label_sets(const rk_profile *profile, uint64_t choice)
{
    size_t count = intern_count(&profile->label_sets);
    uint64_t *hashes = array_new(count, sizeof *hashes);
    for (labels_id id = 1; hashes && choice != NO_LABEL && id < count; id++) {
        struct labels labels = profile_labels(profile, id);
        for (const struct label *label = labels.at; label < labels.at + labels.count; label++) {
            uint64_t key = hash_text(profile_string(profile, label->key));
            if (is_evidence(profile, label) && (choice == EVERY_LABEL || choice == key))
                hashes[id] += hash_more(key, hash_text(profile_string(profile, label->text)));
        }
    }
    return hashes;
}

struct key_facts {
    uint64_t hash;
    size_t values;
};

static int fewest_values_first(const void *first, const void *second)
{
    const struct key_facts *a = first;
    const struct key_facts *b = second;
    return a->values != b->values ? COMPARE(a->values, b->values) : COMPARE(a->hash, b->hash);
}

/* Counts the distinct values of each key, in an array that has an item for each string. */
static bool count_values(const rk_profile *profile, struct key_facts *keys)
{
    struct intern seen = {0};
    for (labels_id id = 1; id < intern_count(&profile->label_sets); id++) {
        struct labels labels = profile_labels(profile, id);
        for (const struct label *label = labels.at; label < labels.at + labels.count; label++) {
            size_t known = intern_count(&seen);
            if (is_evidence(profile, label) && intern_add(&seen, BYTES_OF(*label)) == known)
                keys[label->key].values++;
        }
    }
    bool has_memory = !seen.failed;
    intern_free(&seen);
    return has_memory;
}

bool choose_labels(struct label_choices *choices, const rk_profile *profile)
{
    size_t strings = intern_count(&profile->symbols.strings);
    struct key_facts *keys = array_new(strings, sizeof *keys);
    bool has_memory = keys && count_values(profile, keys);
    size_t count = 0;
    for (string_id id = 0; has_memory && id < strings; id++)
        if (keys[id].values)
            keys[count++] =
                (struct key_facts){hash_text(profile_string(profile, id)), keys[id].values};
    array_sort(keys, count, sizeof *keys, fewest_values_first);
    choices->count = 0;
    if (count > 1)
        choices->at[choices->count++] = EVERY_LABEL;
    for (size_t i = MIN(count, MOST_LABEL_KEYS); i-- > 0;)
        choices->at[choices->count++] = keys[i].hash;
    choices->at[choices->count++] = NO_LABEL;
    free(keys);
    return has_memory;
}
