/* Any profile as pprof. Samples keep the order in which they were first read, and all else is
 * numbered as they use it, so the bytes do not depend on the profile's ids. */
#include "export/export.h"
#include "export/pprof_locations.h"
#include "export/pprof_units.h"
#include "util/limits.h"

#define REPAIRED_KEY "rekindle.repaired"
#define CONFIDENCE_KEY "rekindle.confidence"

enum { REPAIR_LABELS = 2 };

struct writer {
    const rk_profile *profile;
    struct pprof_stream stream;
    struct pprof_locations locations;
    struct whole_unit units[LIMIT_SAMPLE_TYPES];
    VEC(Pprof__Label) labels;
    VEC(Pprof__Label *) label_list;
};

static int64_t text_position(struct writer *writer, struct span text)
{
    return pprof_stream_string(&writer->stream, text);
}

static int64_t string_position(struct writer *writer, string_id id)
{
    return text_position(writer, profile_string(writer->profile, id));
}

static int64_t unit_position(struct writer *writer, const struct whole_unit *unit)
{
    struct buffer name = {0};
    buffer_add(&name, unit->name);
    if (unit->scale)
        buffer_printf(&name, PPROF_SCALE_MARK "%d", unit->scale);
    int64_t position = text_position(writer, buffer_span(&name));
    writer->stream.failed |= name.failed;
    buffer_free(&name);
    return position;
}

static void write_sample_type(struct writer *writer, size_t index)
{
    const struct column *column = &writer->profile->columns.at[index];
    writer->units[index] = whole_unit_of(writer->profile, column);
    Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
    type.name = string_position(writer, column->name);
    type.unit = unit_position(writer, &writer->units[index]);

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_sample_types = 1;
    part.sample_types = (Pprof__ValueType *[]){&type};
    pprof_stream_write(&writer->stream, &part);
}

/* What the profile came with, unless that leads to another column than the weights. */
static string_id default_type(const rk_profile *profile)
{
    if (pprof_default_column(profile) == profile->weight)
        return profile->provenance.default_type;
    /* A name leads to the first column that has it, and no name to the last of all. */
    string_id name = profile_weight_column(profile)->name;
    bool is_shadowed =
        profile_find_column(profile, profile_string(profile, name)) != profile->weight;
    return is_shadowed && (size_t)profile->weight + 1 == profile->columns.count ? 0 : name;
}

static void write_provenance(struct writer *writer)
{
    const struct provenance *about = &writer->profile->provenance;
    Pprof__ValueType period_type = PPROF__VALUE_TYPE__INIT;
    period_type.name = string_position(writer, about->period_type);
    period_type.unit = string_position(writer, about->period_unit);

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.period_type = about->period_type || about->period_unit ? &period_type : NULL;
    part.period = about->period;
    part.time_nanos = about->time_nanos;
    part.duration_nanos = about->duration_nanos;
    part.default_sample_type = string_position(writer, default_type(writer->profile));
    part.doc_url = string_position(writer, about->doc_url);
    pprof_stream_write(&writer->stream, &part);
}

static void write_comment(struct writer *writer, string_id comment)
{
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_comments = 1;
    part.comments = (int64_t[]){string_position(writer, comment)};
    pprof_stream_write(&writer->stream, &part);
}

/* There must be room for it. */
static Pprof__Label *add_label(struct writer *writer, Pprof__Sample *sample, struct span key)
{
    Pprof__Label *label = &writer->labels.at[sample->n_labels];
    pprof__label__init(label);
    label->key = text_position(writer, key);
    sample->labels[sample->n_labels++] = label;
    return label;
}

static void add_repair_labels(struct writer *writer, Pprof__Sample *sample, struct join join)
{
    Pprof__Label *confidence = add_label(writer, sample, SPAN(CONFIDENCE_KEY));
    confidence->number = join.confidence;
    confidence->unit = text_position(writer, SPAN("percent"));
    Pprof__Label *repaired = add_label(writer, sample, SPAN(REPAIRED_KEY));
    repaired->text = text_position(writer, span_of(join.overlap ? "joined" : "unplaced"));
}

static void set_labels(struct writer *writer, Pprof__Sample *record, const struct sample *sample)
{
    struct labels labels = profile_labels(writer->profile, sample->labels);
    size_t most = labels.count + REPAIR_LABELS;
    if (!vec_extend(&writer->labels, most) || !vec_extend(&writer->label_list, most)) {
        writer->stream.failed = true;
        return;
    }
    record->labels = writer->label_list.at;
    for (size_t i = 0; i < labels.count; i++) {
        struct span key = profile_string(writer->profile, labels.at[i].key);
        /* What an earlier repair said gives way to this one. */
        if (sample->join && (span_is(key, REPAIRED_KEY) || span_is(key, CONFIDENCE_KEY)))
            continue;
        Pprof__Label *label = add_label(writer, record, key);
        label->text = string_position(writer, labels.at[i].text);
        label->number = labels.at[i].number;
        label->unit = string_position(writer, labels.at[i].unit);
    }
    if (sample->join)
        add_repair_labels(writer, record, profile_join(writer->profile, sample->join));
}

static void write_sample(struct writer *writer, sample_id id)
{
    const rk_profile *profile = writer->profile;
    int64_t values[LIMIT_SAMPLE_TYPES];
    for (size_t i = 0; i < profile->columns.count; i++)
        values[i] = in_whole_unit(&writer->units[i], value_at(&profile->columns.at[i].values, id));
    pprof_locations_of_stack(&writer->locations, profile->samples.at[id].stack);

    Pprof__Sample record = PPROF__SAMPLE__INIT;
    record.n_location_ids = writer->locations.ids.count;
    record.location_ids = writer->locations.ids.at;
    record.n_values = profile->columns.count;
    record.values = values;
    set_labels(writer, &record, &profile->samples.at[id]);

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_samples = 1;
    part.samples = (Pprof__Sample *[]){&record};
    pprof_stream_write(&writer->stream, &part);
}

rk_status export_pprof(const rk_profile *profile, FILE *out, rk_error *error)
{
    struct writer writer = {.profile = profile};
    for (size_t i = 0; i < profile->columns.count; i++)
        write_sample_type(&writer, i);
    write_provenance(&writer);
    for (size_t i = 0; i < profile->provenance.comments.count; i++)
        write_comment(&writer, profile->provenance.comments.at[i]);
    if (pprof_locations_begin(&writer.locations, profile, &writer.stream))
        for (sample_id id = 0; id < profile->samples.count && !writer.stream.failed; id++)
            write_sample(&writer, id);

    pprof_locations_free(&writer.locations);
    vec_free(&writer.labels);
    vec_free(&writer.label_list);
    return pprof_stream_finish(&writer.stream, out) ? RK_OK : fail_memory(error);
}
