/* The stage's entry points: open, choose a reader, read, and account for what was left out. */
#include "collapse/reader.h"

#include "util/options.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const rk_collapse_options DEFAULTS = {.version = RK_COLLAPSE_OPTIONS_VERSION};
static const struct options_type OPTIONS = {
    &DEFAULTS,
    sizeof DEFAULTS,
    {END_OF(rk_collapse_options, progress_context), END_OF(rk_collapse_options, keep_evidence)}};

rk_status rk_collapse_options_init(rk_collapse_options *options, unsigned version)
{
    return options_init(&OPTIONS, options, version);
}

static rk_status choose_sample_type(rk_profile *profile, const char *name, rk_error *error)
{
    if (!name) {
        profile->weight = MAX(profile->weight, 0);
        return RK_OK;
    }
    int chosen = profile_find_sample_type(profile, span_of(name));
    if (chosen != NO_COLUMN) {
        if (chosen != profile->weight)
            profile->baseline = profile->baseline_counts = NO_COLUMN;
        profile->weight = chosen;
        return RK_OK;
    }
    struct buffer names = {0};
    for (size_t i = 0; i < profile->columns.count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "",
                      profile_string(profile, profile->columns.at[i].name).at);
    error_set(error, RK_ERROR_ARGUMENT, "no sample type is called '%s'; it has: %s", name,
              buffer_text(&names));
    buffer_free(&names);
    return RK_ERROR_ARGUMENT;
}

static rk_status report_damage(const struct reading *reading)
{
    const struct damage *damage = &reading->damage;
    if (!damage->count)
        return RK_OK;
    char place[32] = "";
    if (damage->line)
        snprintf(place, sizeof place, "line %ju: ", (uintmax_t)damage->line);
    if (reading->options->strict || !reading->profile->samples.count)
        return fail_with(reading->error, RK_ERROR_DATA, "%s%s", place, damage->cause);
    if (damage->count == 1)
        reading_note(reading, "%s%s; skipped it", place, damage->cause);
    else
        reading_note(reading, "%s%s; skipped it and %ju more", place, damage->cause,
                     (uintmax_t)damage->count - 1);
    return RK_OK;
}

static rk_status read_profile(struct reading *reading)
{
    const struct reader *reader = NULL;
    TRY(choose_reader(&reader, reading->options->format, reading->input, reading->error));
    TRY(reader->read(reading));
    rk_profile *profile = reading->profile;
    profile->format = reader->name;
    profile->damaged_records += reading->damage.count;
    string_id source = symbols_add_string(&profile->symbols, span_of(reading->name));
    profile_allocated(profile, vec_push(&profile->sources, source));
    TRY(profile_check(profile, reading->error));
    TRY(report_damage(reading));
    TRY(profile_check(profile, reading->error));
    if (!profile->samples.count || !profile->columns.count) {
        const char *reason = rk_profile_note(profile, 0);
        return fail_with(reading->error, RK_ERROR_EMPTY, "it has no samples%s%s",
                         reason ? "; " : "", reason ? reason : "");
    }
    TRY(choose_sample_type(profile, reading->options->sample_type, reading->error));
    recording_finish(profile, reading->traits);
    return profile_check(profile, reading->error);
}

static rk_status collapse(rk_profile **profile, rk_read_fn *read, void *context, int file,
                          const char *name, const rk_collapse_options *options, rk_error *error)
{
    rk_collapse_options copy;
    struct reading reading = {.options = &copy, .name = name, .file = file};
    reading.error = error;
    *profile = NULL;
    TRY(options_copy(&OPTIONS, &copy, options, error));
    TRY(check_reader_options(reading.options->reader_options, error));
    reading.profile = reading_new_profile(&copy);
    if (!reading.profile)
        return fail_memory(error);
    reading.traits.splits_samples = copy.split_samples;

    rk_status status = input_open(&reading.input, read, context, reading.options, error);
    reading.text.input = reading.input;
    if (status == RK_OK)
        status = read_profile(&reading);
    input_close(reading.input);
    reading_free(&reading);
    if (status == RK_OK)
        *profile = reading.profile;
    else
        rk_profile_free(reading.profile);
    return error_locate(error, status, name);
}

rk_status rk_collapse_stream(rk_profile **profile, rk_read_fn *read, void *context,
                             const char *name, const rk_collapse_options *options, rk_error *error)
{
    return collapse(profile, read, context, -1, name, options, error);
}

static ptrdiff_t read_descriptor(void *context, void *bytes, size_t size)
{
    ssize_t count = 0;
    do
        count = read(*(const int *)context, bytes, size);
    while (count < 0 && errno == EINTR);
    return count;
}

static rk_status refuse_folder(const char *path, rk_error *error)
{
    struct span name = span_of(path);
    span_strip_suffix(&name, "/");
    if (span_ends(name, ".trace"))
        return fail_with(
            error, RK_ERROR_DATA,
            "%s: this is an Instruments document; run: xctrace export --input FILE --xpath "
            "'/trace-toc/run[@number=\"1\"]/data/table[@schema=\"time-profile\"]' | "
            "rekindle",
            path);
    return fail_with(error, RK_ERROR_IO, "%s: this is a folder; run: rekindle batch FOLDER -o DIR",
                     path);
}

rk_status rk_collapse_file(rk_profile **profile, const char *path,
                           const rk_collapse_options *options, rk_error *error)
{
    *profile = NULL;
    bool is_standard_input = strcmp(path, "-") == 0;
    int file = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_errno(error, path);
    struct stat about = {0};
    fstat(file, &about);
    bool is_at_start = S_ISREG(about.st_mode) && lseek(file, 0, SEEK_CUR) == 0;
    rk_status status = S_ISDIR(about.st_mode)
                           ? refuse_folder(path, error)
                           : collapse(profile, read_descriptor, &file, is_at_start ? file : -1,
                                      is_standard_input ? "standard input" : path, options, error);
    if (!is_standard_input)
        close(file);
    return status;
}

rk_status rk_collapse_memory(rk_profile **profile, const void *bytes, size_t size, const char *name,
                             const rk_collapse_options *options, rk_error *error)
{
    struct span rest = {bytes, size};
    return rk_collapse_stream(profile, read_from_span, &rest, name, options, error);
}
