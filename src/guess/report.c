/* The JSON report of a repair. */
#include "guess/account.h"
#include "util/json_writer.h"

enum { REPORT_VERSION = 1 };

static const char *const EVIDENCE_NAMES_IN_JSON[EVIDENCE_KINDS] = {"names", "context", "reference",
                                                                   "addresses"};

struct listed_join {
    int64_t weight;
    uint64_t hash; /* This orders joins of equal weight, whatever the order of the input. */
    sample_id sample;
};

typedef VEC(struct listed_join) join_list;

static void write_truncation(struct json_writer *json, const struct truncation *truncation)
{
    static const char *const kinds[] = {"none", "fixed", "varied"};
    json_open(json, "evidence", '{');
    json_text(json, "limit", kinds[truncation->limit_kind]);
    json_decimal(json, "depth", WHOLE(truncation->limit));
    json_bool(json, "depth_given", truncation->is_limit_given);
    json_decimal(json, "context_frames", WHOLE(truncation->context));
    json_decimal(json, "false_roots", WHOLE(truncation->false_roots));
    json_decimal(json, "marked_stacks", WHOLE(truncation->marked_stacks));
    json_bool(json, "unknown_is_marker", truncation->unknown);
    json_close(json, '}');
}

static void write_frames(struct json_writer *json, const char *key, const rk_profile *profile,
                         const id_vec *frames, size_t from, size_t to)
{
    json_open(json, key, '[');
    for (size_t i = from; i < to; i++)
        json_string(json, NULL, profile_frame_name(profile, frames->at[i]));
    json_close(json, ']');
}

static void write_join(struct json_writer *json, const rk_profile *profile,
                       const struct listed_join *listed, const id_vec *frames)
{
    struct join join = profile_join(profile, profile->samples.at[listed->sample].join);
    size_t restored = 0;
    while (restored < frames->count && !frame_is_guessed(frames->at[restored]))
        restored++;
    size_t recorded = restored;
    while (recorded < frames->count && frame_is_guessed(frames->at[recorded]))
        recorded++;
    json_open(json, NULL, '{');
    json_decimal(json, "weight", column_decimal(profile_weight_column(profile), listed->weight));
    json_decimal(json, "overlap", WHOLE(join.overlap));
    json_decimal(json, "confidence", (struct decimal){join.confidence, 2});
    json_text(json, "evidence", EVIDENCE_NAMES_IN_JSON[MIN(join.evidence, EVIDENCE_KINDS - 1)]);
    json_bool(json, "rooted",
              recorded > restored &&
                  !span_is(profile_frame_name(profile, frames->at[restored]), TRUNCATED_NAME));
    write_frames(json, "restored", profile, frames, restored, recorded);
    write_frames(json, "context", profile, frames, 0, restored);
    write_frames(json, "recorded", profile, frames, recorded, frames->count);
    json_close(json, '}');
}

static int heaviest_first(const void *first, const void *second)
{
    const struct listed_join *a = first;
    const struct listed_join *b = second;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(a->hash, b->hash);
}

static bool list_joins(const rk_profile *profile, join_list *joins, id_vec *frames)
{
    for (sample_id id = 0; id < profile->samples.count; id++) {
        const struct sample *sample = &profile->samples.at[id];
        if (!sample->join)
            continue;
        struct join join = profile_join(profile, sample->join);
        uint64_t hash = hash_more(hash_more(join.overlap, join.confidence << 8), join.evidence);
        if (!stacks_frames(&profile->stacks, sample->stack, frames))
            return false;
        for (size_t i = 0; i < frames->count; i++)
            hash = hash_more(hash, hash_text(profile_frame_name(profile, frames->at[i])) +
                                       frame_is_guessed(frames->at[i]));
        int64_t weight = value_at(&profile_weight_column(profile)->values, id);
        if (!vec_push(joins, (struct listed_join){weight, hash, id}))
            return false;
    }
    vec_sort(joins, heaviest_first);
    return true;
}

/* The text goes out join by join, since all of it can be much larger than the profile. */
static void write_joins(struct json_writer *json, const rk_profile *profile, FILE *out)
{
    join_list joins = {0};
    id_vec frames = {0};
    bool has_memory = list_joins(profile, &joins, &frames);
    json_open(json, "joins", '[');
    for (size_t i = 0; has_memory && i < joins.count; i++) {
        has_memory =
            stacks_frames(&profile->stacks, profile->samples.at[joins.at[i].sample].stack, &frames);
        write_join(json, profile, &joins.at[i], &frames);
        fwrite(buffer_span(&json->text).at, 1, json->text.size, out);
        buffer_clear(&json->text);
    }
    json_close(json, ']');
    json->text.failed |= !has_memory;
    vec_free(&joins);
    vec_free(&frames);
}

static void write_weight(struct json_writer *json, const char *key, const rk_profile *profile,
                         double digits)
{
    double unit = decimal_to_double(column_decimal(profile_weight_column(profile), 1));
    json_number(json, key, digits * unit);
}

rk_status report_repair(const rk_profile *profile, const struct truncation *truncation,
                        const struct effect *effect, FILE *out, rk_error *error)
{
    struct json_writer json = {.indented_depth = 2};
    json_open(&json, NULL, '{');
    json_decimal(&json, "version", WHOLE(REPORT_VERSION));
    json_text(&json, "unit", rk_profile_unit(profile));
    json_number(&json, "total", rk_profile_total(profile));
    write_weight(&json, "placed", profile, placed_weight(effect));
    write_weight(&json, "unplaced", profile, effect->unplaced);
    json_open(&json, "placed_by", '{');
    for (int kind = EVIDENCE_KINDS; kind-- > 0;)
        write_weight(&json, EVIDENCE_NAMES_IN_JSON[kind], profile, effect->placed[kind]);
    json_close(&json, '}');
    write_truncation(&json, truncation);
    write_joins(&json, profile, out);
    json_close(&json, '}');
    return write_and_free(&json.text, out, error);
}
