/* Saying what repair found and did. */
#include "guess/outcome.h"
#include "util/json_writer.h"

enum { REPORT_VERSION = 1 };

void add_causes(struct buffer *text, const struct truncation *truncation)
{
    if (truncation->limit_kind == LIMIT_FIXED)
        buffer_printf(text, "a limit of %u frames", truncation->limit);
    if (truncation->limit_kind == LIMIT_VARIED)
        buffer_printf(text, "%zu false roots at depths around %u", truncation->false_roots,
                      truncation->limit);
    if (truncation->marked_stacks)
        buffer_printf(text, "%sthe profiler's markers", text->size ? " and " : "");
    if (!text->size)
        buffer_add_text(text, "roots that stand inside other stacks");
}

void note_outcome(rk_profile *profile, const struct truncation *truncation,
                  const struct outcome *outcome)
{
    struct buffer text = {0};
    add_causes(&text, truncation);
    if (outcome->placed_weight > 0) {
        buffer_add_text(&text, "; guessed callers for ");
        buffer_add_percent(&text, outcome->placed_weight, outcome->total_weight, 1);
        buffer_add_text(&text, " of the weight (");
        buffer_add_percent(&text, outcome->placed_weight - outcome->confident_weight,
                           outcome->total_weight, 1);
        buffer_add_text(&text, " with low confidence)");
    }
    if (outcome->unplaced_weight > 0) {
        buffer_add_text(&text, "; left ");
        buffer_add_percent(&text, outcome->unplaced_weight, outcome->total_weight, 1);
        buffer_add_text(&text, " of the weight under " TRUNCATED_NAME);
    }
    if (outcome->placed_weight + outcome->unplaced_weight == 0)
        buffer_add_text(&text, "; only stacks of no weight were cut");
    profile_allocated(profile, !text.failed);
    profile_note(profile, "repair: found %s", buffer_text(&text));
    buffer_free(&text);
}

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
    json_close(json, '}');
}

static void write_frames(struct json_writer *json, const char *key, const rk_profile *profile,
                         const id_vec *frames, size_t from, size_t to)
{
    json_open(json, key, '[');
    for (size_t i = from; i < MIN(to, frames->count); i++)
        json_string(json, NULL, profile_frame_name(profile, frames->at[i]));
    json_close(json, ']');
}

static void write_join(struct json_writer *json, const rk_profile *profile,
                       const struct outcome *outcome, sample_id sample, id_vec *frames)
{
    const struct change *change = &outcome->changes[sample];
    const struct column *weights = profile_weight_column(profile);
    json_open(json, NULL, '{');
    json_decimal(json, "weight", column_decimal(weights, value_at(&weights->values, sample)));
    json_decimal(json, "overlap", WHOLE(change->overlap));
    json_decimal(json, "confidence", (struct decimal){change->confidence, 2});
    json_bool(json, "rooted", change->is_rooted);
    json->text.failed |= !stacks_frames(&outcome->callers, change->callers, frames);
    write_frames(json, "restored", profile, frames, 0, SIZE_MAX);
    json->text.failed |=
        !stacks_frames(&profile->stacks, profile->samples.at[sample].stack, frames);
    write_frames(json, "context", profile, frames, 0,
                 stacks_depth(&profile->stacks, change->context));
    write_frames(json, "recorded", profile, frames, stacks_depth(&profile->stacks, change->top),
                 SIZE_MAX);
    json_close(json, '}');
}

static void write_weight(struct json_writer *json, const char *key, const rk_profile *profile,
                         double digits)
{
    double unit = decimal_to_double(column_decimal(profile_weight_column(profile), 1));
    json_number(json, key, digits * unit);
}

rk_status report_outcome(const rk_profile *profile, const struct truncation *truncation,
                         const struct outcome *outcome, FILE *out, rk_error *error)
{
    struct json_writer json = {.indented_depth = 2};
    id_vec frames = {0};
    json_open(&json, NULL, '{');
    json_decimal(&json, "version", WHOLE(REPORT_VERSION));
    json_text(&json, "unit", rk_profile_unit(profile));
    json_number(&json, "total", rk_profile_total(profile));
    write_weight(&json, "placed", profile, outcome->placed_weight);
    write_weight(&json, "unplaced", profile, outcome->unplaced_weight);
    write_truncation(&json, truncation);
    json_open(&json, "joins", '[');
    for (sample_id sample = 0; outcome->changes && sample < profile->samples.count; sample++) {
        if (outcome->changes[sample].callers)
            write_join(&json, profile, outcome, sample, &frames);
        fwrite(buffer_span(&json.text).at, 1, json.text.size, out);
        buffer_clear(&json.text);
    }
    json_close(&json, ']');
    json_close(&json, '}');
    vec_free(&frames);
    return write_and_free(&json.text, out, error);
}
