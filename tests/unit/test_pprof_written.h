/* Looking at what the pprof writer wrote, without the reader. */
#ifndef TESTS_TEST_PPROF_WRITTEN_H
#define TESTS_TEST_PPROF_WRITTEN_H

#include "test_pprof.h"

#include "model/pprof.h"

#define ZLIB_CONST
#include <zlib.h>

#define TO_PPROF EXPORT_WITH(.format = RK_EXPORT_PPROF)
#define WITH_CALL_SITES READ_WITH(.keep_call_sites = true)

enum { MOST_UNZIPPED = 1 << 20 };

static inline Pprof__Profile *unpacked(struct span bytes)
{
    Pprof__Profile *message = pprof__profile__unpack(NULL, bytes.size, (const uint8_t *)bytes.at);
    assert_non_null(message);
    return message;
}

/* Exports the profile and frees it. */
static inline Pprof__Profile *written(rk_profile *profile)
{
    struct buffer zipped = exported(profile, TO_PPROF);
    char *bytes = malloc(MOST_UNZIPPED);
    z_stream stream = {.next_in = (const Bytef *)zipped.at, .avail_in = (uInt)zipped.size};
    stream.next_out = (Bytef *)bytes;
    stream.avail_out = MOST_UNZIPPED;
    assert_int_equal(inflateInit2(&stream, MAX_WBITS + 16), Z_OK);
    assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
    Pprof__Profile *message = unpacked((struct span){bytes, stream.total_out});
    inflateEnd(&stream);
    free(bytes);
    buffer_free(&zipped);
    rk_profile_free(profile);
    return message;
}

/* A description of all that a message means, without its ids and string positions. The tests number
 * their records from 1, as the writer does. */
struct description {
    const Pprof__Profile *message;
    struct buffer text;
};

static inline void say_string(struct description *to, const char *before, int64_t position)
{
    assert_in_range(position, 0, to->message->n_strings - 1);
    ProtobufCBinaryData string = to->message->strings[position];
    if (string.len)
        buffer_printf(&to->text, "%s%.*s", before, (int)string.len, (const char *)string.data);
}

static inline void say_number(struct description *to, const char *before, int64_t number)
{
    if (number)
        buffer_printf(&to->text, "%s%jd", before, (intmax_t)number);
}

static inline void say_mapping(struct description *to, uint64_t id)
{
    assert_in_range(id, 1, to->message->n_mappings);
    const Pprof__Mapping *mapping = to->message->mappings[id - 1];
    assert_int_equal(mapping->id, id);
    say_string(to, " in ", mapping->file);
    say_string(to, " build=", mapping->build_id);
    say_number(to, " start=", (int64_t)mapping->start);
    say_number(to, " limit=", (int64_t)mapping->limit);
    say_number(to, " offset=", (int64_t)mapping->offset);
    say_number(to, " functions=", mapping->has_functions);
    say_number(to, " files=", mapping->has_files);
    say_number(to, " lines=", mapping->has_lines);
    say_number(to, " inlined=", mapping->has_inlined_frames);
}

static inline void say_line(struct description *to, const Pprof__Line *line)
{
    assert_in_range(line->function_id, 1, to->message->n_functions);
    const Pprof__Function *function = to->message->functions[line->function_id - 1];
    assert_int_equal(function->id, line->function_id);
    say_string(to, "", function->name);
    say_string(to, " system=", function->system_name);
    say_string(to, " file=", function->file);
    say_number(to, " from=", function->start_line);
    say_number(to, " line=", line->line);
    say_number(to, " column=", line->column);
}

static inline void say_location(struct description *to, uint64_t id)
{
    assert_in_range(id, 1, to->message->n_locations);
    const Pprof__Location *location = to->message->locations[id - 1];
    assert_int_equal(location->id, id);
    buffer_add_char(&to->text, '(');
    for (size_t i = location->n_lines; i-- > 0;) {
        say_line(to, location->lines[i]);
        buffer_add_text(&to->text, i ? " > " : "");
    }
    say_number(to, " at ", (int64_t)location->address);
    say_number(to, " folded=", location->is_folded);
    if (location->mapping_id)
        say_mapping(to, location->mapping_id);
    buffer_add_char(&to->text, ')');
}

static inline void say_sample(struct description *to, const Pprof__Sample *sample)
{
    for (size_t i = sample->n_location_ids; i-- > 0;)
        say_location(to, sample->location_ids[i]);
    for (size_t i = 0; i < sample->n_values; i++)
        buffer_printf(&to->text, " %jd", (intmax_t)sample->values[i]);
    for (size_t i = 0; i < sample->n_labels; i++) {
        say_string(to, " ", sample->labels[i]->key);
        say_string(to, "=", sample->labels[i]->text);
        say_number(to, "#", sample->labels[i]->number);
        say_string(to, " ", sample->labels[i]->unit);
    }
}

static inline void say_header(struct description *to)
{
    const Pprof__Profile *message = to->message;
    for (size_t i = 0; i < message->n_sample_types; i++) {
        say_string(to, i ? " " : "", message->sample_types[i]->name);
        say_string(to, "/", message->sample_types[i]->unit);
    }
    say_string(to, " default=", message->default_sample_type);
    say_number(to, " period=", message->period);
    if (message->period_type) {
        say_string(to, " of ", message->period_type->name);
        say_string(to, "/", message->period_type->unit);
    }
    say_number(to, " time=", message->time_nanos);
    say_number(to, " duration=", message->duration_nanos);
    say_string(to, " url=", message->doc_url);
    for (size_t i = 0; i < message->n_comments; i++)
        say_string(to, " # ", message->comments[i]);
    for (size_t i = 0; i < message->n_mappings; i++)
        say_mapping(to, i + 1);
}

/* Frees the message. The caller frees the buffer. */
static inline struct buffer described(Pprof__Profile *message)
{
    struct description to = {.message = message};
    say_header(&to);
    for (size_t i = 0; i < message->n_samples; i++) {
        buffer_add_char(&to.text, '\n');
        say_sample(&to, message->samples[i]);
    }
    pprof__profile__free_unpacked(message, NULL);
    return to.text;
}

/* Frees the profile. */
static inline void assert_written(rk_profile *profile, const char *expected)
{
    struct buffer text = described(written(profile));
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

static inline void assert_same_bytes(struct buffer a, struct buffer b)
{
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.at, b.at, a.size);
    buffer_free(&a);
    buffer_free(&b);
}

/* Frees the profile. */
static inline void assert_survives_pprof(rk_profile *profile, const rk_export_options *shown_as)
{
    struct buffer bytes = exported(profile, TO_PPROF);
    rk_profile *again = read_bytes(buffer_span(&bytes), WITH_CALL_SITES);
    assert_same_bytes(exported(profile, shown_as), exported(again, shown_as));
    rk_profile_free(again);
    rk_profile_free(profile);
    buffer_free(&bytes);
}

#endif
