/* Writes the sections of the format side by side, then joins and compresses them. */
#include "embed/base64.h"
#include "embed/encoder.h"
#include "util/deflate.h"
#include "util/workers.h"

#include <stdatomic.h>

/* Below this many entries, starting threads takes longer than the work. */
enum { LEAST_SHARED_ENTRIES = 50000 };

/* In the order of the file. */
enum section { SECTION_NAMES, SECTION_SHAPE, SECTION_FRAMES, SECTION_SAMPLES, SECTION_COUNT };

struct encoding {
    struct encoder encoder;
    const struct embed_options *options;
    rk_status status; /* Of finding the colours. */
    rk_error *error;
    struct buffer sections[SECTION_COUNT];
    atomic_int sections_left;
};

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
    encoder->flags |= profile->comparison.verdict.is_known ? EMBED_HAS_VERDICT : 0;
    encoder->flags |= encoder->outline.split_locations.count ? EMBED_HAS_SPLIT_CALLS : 0;
    if (profile->is_chart) {
        encoder->flags |= EMBED_IS_CHART;
        encoder->flags |= profile_has_step_times(profile) ? EMBED_HAS_TIMES : 0;
        encoder->flags |= timeline_has_threads(profile) ? EMBED_HAS_THREADS : 0;
    }
}

static void put_real(struct buffer *bytes, double real)
{
    uint64_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    put_number(bytes, bits);
}

static void put_verdict(const rk_profile *profile, struct buffer *bytes)
{
    const struct verdict *verdict = &profile->comparison.verdict;
    put_number(bytes, verdict->fails);
    put_text(bytes, profile_string(profile, verdict->text));
    for (int side = 0; side < SIDE_COUNT; side++) {
        put_text(bytes, profile_string(profile, verdict->names[side]));
        put_number(bytes, verdict->runs[side]);
    }
    put_real(bytes, verdict->baseline_factor);
    put_real(bytes, verdict->noise.sampling);
    put_real(bytes, verdict->noise.drift);
}

static void put_header(const struct encoder *encoder, struct buffer *bytes)
{
    const struct column *weights = encoder->columns[0];
    put_number(bytes, EMBED_VERSION);
    put_number(bytes, encoder->flags);
    put_number(bytes, (uint64_t)weights->scale);
    put_text(bytes, profile_string(encoder->profile, weights->name));
    put_text(bytes, profile_string(encoder->profile, weights->unit));
    if (encoder->flags & EMBED_HAS_VERDICT)
        put_verdict(encoder->profile, bytes);
}

static rk_status put_names(const struct encoding *encoding, struct buffer *bytes)
{
    const struct outline *outline = &encoding->encoder.outline;
    const struct embed_options *options = encoding->options;
    put_number(bytes, outline->names.count);
    for (size_t i = 0; i < outline->names.count; i++) {
        put_text(bytes, outline->names.at[i].text);
        if (encoding->encoder.flags & EMBED_HAS_SPLIT_CALLS)
            put_number(bytes, outline->names.at[i].split_call);
    }
    for (size_t i = 0; i < outline->names.count; i++) {
        struct color color = {0};
        TRY(options->color_of(options->context, outline->names.at[i].text, &color,
                              encoding->error));
        const uint8_t channels[] = {color.red, color.green, color.blue};
        buffer_add(bytes, BYTES_OF(channels));
    }
    return RK_OK;
}

static void put_shape(const struct outline *outline, struct buffer *bytes)
{
    const struct outline_entry *entries = outline->entries.at;
    put_number(bytes, outline->entries.count);
    for (size_t i = 0; i < outline->entries.count; i++)
        put_number(bytes, (i ? entries[i - 1].depth : 0) + 1 - entries[i].depth);
}

static void put_frames(const struct outline *outline, struct buffer *bytes)
{
    for (size_t i = 0; i < outline->entries.count; i++)
        put_number(bytes, outline->entries.at[i].frame);
}

static void put_section(struct encoding *encoding, enum section section)
{
    struct encoder *encoder = &encoding->encoder;
    /* The sections' buffers share a cache line, so each worker writes to one of its own. */
    struct buffer bytes = {0};
    if (section == SECTION_NAMES) {
        put_header(encoder, &bytes);
        encoding->status = put_names(encoding, &bytes);
    } else if (section == SECTION_SHAPE) {
        put_shape(&encoder->outline, &bytes);
    } else if (section == SECTION_FRAMES) {
        put_frames(&encoder->outline, &bytes);
    } else {
        put_samples(encoder, &bytes);
        if (encoder->profile->is_chart && !bytes.failed)
            put_steps(encoder, &bytes);
    }
    encoding->sections[section] = bytes;
}

/* The last section takes longest, so it is begun first. */
static void put_sections(void *context)
{
    struct encoding *encoding = context;
    for (int left; (left = atomic_fetch_sub(&encoding->sections_left, 1)) > 0;)
        put_section(encoding, (enum section)(left - 1));
}

static rk_status put_profile(struct encoding *encoding)
{
    struct encoder *encoder = &encoding->encoder;
    const rk_profile *profile = encoder->profile;
    if (profile->is_chart)
        encoder->sample_places = array_new(profile->samples.count, sizeof(uint32_t));
    if (!outline_init(&encoder->outline, profile) || (profile->is_chart && !encoder->sample_places))
        return fail_memory(encoding->error);
    choose_columns(encoder);
    bool is_large = encoder->outline.entries.count >= LEAST_SHARED_ENTRIES;
    run_workers(is_large ? MIN(encoding->options->workers, SECTION_COUNT) : 1, put_sections,
                encoding);
    return encoding->status;
}

rk_status embed_encode(struct buffer *text, const rk_profile *profile,
                       const struct embed_options *options, rk_error *error)
{
    struct encoding encoding = {.encoder = {.profile = profile},
                                .options = options,
                                .error = error,
                                .sections_left = SECTION_COUNT};
    rk_status status = put_profile(&encoding);
    outline_free(&encoding.encoder.outline);
    free(encoding.encoder.sample_places);

    struct buffer bytes = {0};
    for (size_t i = 0; i < SECTION_COUNT; i++)
        put_part(&bytes, &encoding.sections[i]);
    struct buffer packed = {0};
    buffer_add_gzipped_by(&packed, buffer_span(&bytes), options->workers);
    buffer_add_base64(text, buffer_span(&packed));
    if (status == RK_OK && (bytes.failed || packed.failed || text->failed))
        status = fail_memory(error);
    buffer_free(&bytes);
    buffer_free(&packed);
    return status;
}
