#include "embed/base64.h"
#include "embed/embed.h"
#include "embed/outline.h"
#include "util/deflate.h"

#include <math.h>

struct encoder {
    const rk_profile *profile;
    struct outline outline;
    const struct column *columns[3]; /* The weights, then any baseline, then any counts. */
    size_t column_count;
    unsigned flags;
    uint32_t *sample_places;
    struct buffer bytes;
};

static void put_number(struct buffer *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        buffer_add_char(bytes, (char)(number | 0x80));
    buffer_add_char(bytes, (char)number);
}

static void put_signed(struct buffer *bytes, int64_t number)
{
    put_number(bytes, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

static void put_text(struct buffer *bytes, struct span text)
{
    put_number(bytes, text.size);
    buffer_add(bytes, text);
}

static bool has_starts(const rk_profile *profile)
{
    return profile->is_chart && profile_has_step_times(profile) &&
           timeline_ticks_per_digit(profile, profile->weight) > 0;
}

static void choose_columns(struct encoder *encoder)
{
    const rk_profile *profile = encoder->profile;
    encoder->columns[encoder->column_count++] = profile_weight_column(profile);
    if (profile->baseline != NO_COLUMN) {
        encoder->flags |= EMBED_HAS_BASELINE;
        encoder->columns[encoder->column_count++] = &profile->columns.at[profile->baseline];
    } else if (profile->counts == profile->weight) {
        encoder->flags |= EMBED_WEIGHTS_ARE_COUNTS;
    } else if (profile->counts != NO_COLUMN && !profile->columns.at[profile->counts].scale) {
        encoder->flags |= EMBED_HAS_COUNTS;
        encoder->columns[encoder->column_count++] = &profile->columns.at[profile->counts];
    }
    encoder->flags |= profile->is_reshaped ? EMBED_IS_RESHAPED : 0;
    encoder->flags |= profile->is_chart ? EMBED_IS_CHART : 0;
    encoder->flags |= has_starts(profile) ? EMBED_HAS_STARTS : 0;
}

static void put_header(struct encoder *encoder)
{
    const struct column *weights = encoder->columns[0];
    put_number(&encoder->bytes, EMBED_VERSION);
    put_number(&encoder->bytes, encoder->flags);
    put_number(&encoder->bytes, (uint64_t)weights->scale);
    put_text(&encoder->bytes, profile_string(encoder->profile, weights->name));
    put_text(&encoder->bytes, profile_string(encoder->profile, weights->unit));
}

static rk_status put_names(struct encoder *encoder, embed_color_fn *color_of, void *context,
                           rk_error *error)
{
    const struct outline *outline = &encoder->outline;
    put_number(&encoder->bytes, outline->names.count);
    for (size_t i = 0; i < outline->names.count; i++)
        put_text(&encoder->bytes, outline->names.at[i].text);
    for (size_t i = 0; i < outline->names.count; i++) {
        struct color color = {0};
        TRY(color_of(context, outline->names.at[i].text, &color, error));
        const uint8_t channels[] = {color.red, color.green, color.blue};
        buffer_add(&encoder->bytes, BYTES_OF(channels));
    }
    return RK_OK;
}

static void put_entries(struct encoder *encoder)
{
    const struct outline_entry *entries = encoder->outline.entries.at;
    size_t count = encoder->outline.entries.count;
    put_number(&encoder->bytes, count);
    for (size_t i = 0; i < count; i++)
        put_number(&encoder->bytes, (i ? entries[i - 1].depth : 0) + 1 - entries[i].depth);
    for (size_t i = 0; i < count; i++)
        put_number(&encoder->bytes, entries[i].frame);
}

static bool starts_run(const struct outline *outline, size_t index)
{
    return index == 0 || index == outline->samples.count ||
           outline_compare_samples(&outline->samples.at[index - 1], &outline->samples.at[index]);
}

static void put_sample(struct buffer *bytes, const struct outline_sample *sample,
                       uint32_t last_entry)
{
    put_number(bytes, sample->entry - last_entry);
    put_number(bytes, sample->context * 4 + sample->is_truncated * 2 + sample->is_joined);
    if (sample->is_joined) {
        put_number(bytes, sample->marker);
        put_number(bytes, sample->overlap);
        put_number(bytes, sample->confidence);
    }
}

/* Each run of equal samples becomes one. */
static void put_samples(struct encoder *encoder)
{
    const struct outline *outline = &encoder->outline;
    uint32_t runs = 0;
    for (size_t i = 0; i < outline->samples.count; i++) {
        runs += starts_run(outline, i);
        encoder->sample_places[outline->samples.at[i].id] = runs - 1;
    }
    put_number(&encoder->bytes, runs);
    for (size_t i = 0; i < outline->samples.count; i++)
        if (starts_run(outline, i))
            put_sample(&encoder->bytes, &outline->samples.at[i],
                       i ? outline->samples.at[i - 1].entry : 0);
    for (size_t column = 0; column < encoder->column_count; column++) {
        int64_t sum = 0;
        for (size_t i = 0; i < outline->samples.count; i++) {
            sum += value_at(&encoder->columns[column]->values, outline->samples.at[i].id);
            if (starts_run(outline, i + 1)) {
                put_signed(&encoder->bytes, sum);
                sum = 0;
            }
        }
    }
}

static void put_steps(struct encoder *encoder)
{
    const rk_profile *profile = encoder->profile;
    uint32_t *order = profile_steps_by_lane(profile);
    encoder->bytes.failed |= !order;
    put_number(&encoder->bytes, profile->steps.count);
    int64_t last_start = 0;
    for (size_t i = 0; order && i < profile->steps.count; i++) {
        const struct step *step = &profile->steps.at[order[i]];
        bool starts_lane = i && step->lane != profile->steps.at[order[i - 1]].lane;
        put_number(&encoder->bytes, encoder->sample_places[step->sample]);
        put_number(&encoder->bytes, (uint64_t)step->continues * 2 + starts_lane);
        for (size_t column = 0; column < encoder->column_count; column++)
            put_signed(&encoder->bytes, value_at(&encoder->columns[column]->step_values, order[i]));
        if (has_starts(profile)) {
            int64_t start = llround((double)profile->timeline.times.at[order[i]].start /
                                    timeline_ticks_per_digit(profile, profile->weight));
            put_signed(&encoder->bytes, start - last_start);
            last_start = start;
        }
    }
    free(order);
}

static rk_status put_profile(struct encoder *encoder, embed_color_fn *color_of, void *context,
                             rk_error *error)
{
    encoder->sample_places = array_new(encoder->profile->samples.count, sizeof(uint32_t));
    if (!outline_init(&encoder->outline, encoder->profile) || !encoder->sample_places)
        return fail_memory(error);
    choose_columns(encoder);
    put_header(encoder);
    TRY(put_names(encoder, color_of, context, error));
    put_entries(encoder);
    put_samples(encoder);
    if (encoder->profile->is_chart)
        put_steps(encoder);
    return RK_OK;
}

rk_status embed_encode(struct buffer *text, const rk_profile *profile, embed_color_fn *color_of,
                       void *context, rk_error *error)
{
    struct encoder encoder = {.profile = profile};
    rk_status status = put_profile(&encoder, color_of, context, error);
    outline_free(&encoder.outline);
    free(encoder.sample_places);

    struct buffer packed = {0};
    buffer_add_gzipped(&packed, buffer_span(&encoder.bytes));
    buffer_add_base64(text, buffer_span(&packed));
    if (status == RK_OK && (encoder.bytes.failed || packed.failed || text->failed))
        status = fail_memory(error);
    buffer_free(&encoder.bytes);
    buffer_free(&packed);
    return status;
}
