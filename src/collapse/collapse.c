/* The stage's entry points: open, choose a reader, read, and account for what was left out. */
#include "collapse/common/finish.h"
#include "collapse/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static rk_status read_profile(struct reading *reading)
{
    const struct reader *reader = NULL;
    TRY(choose_reader(&reader, reading->options->format, reading->input, reading->error));
    TRY(reader->read(reading));
    reading->profile->format = reader->name;
    return finish_reading(reading);
}

static rk_status collapse(rk_profile **profile, rk_read_fn *read, void *context, int file,
                          const char *name, const rk_collapse_options *options, rk_error *error)
{
    rk_collapse_options copy;
    struct reading reading = {.options = &copy, .name = name, .file = file};
    reading.error = error;
    *profile = NULL;
    TRY(collapse_options_copy(&copy, options, error));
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

static bool holds_perf_data(int folder)
{
    char magic[8] = "";
    int file = openat(folder, "data", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_whole = read(file, magic, sizeof magic) == sizeof magic;
    close(file);
    return is_whole && memcmp(magic, "PERFILE2", sizeof magic) == 0;
}

static rk_status refuse_folder(const char *path, int folder, rk_error *error)
{
    if (holds_perf_data(folder))
        return fail_with(error, RK_ERROR_DATA,
                         "%s: this is a folder from perf record --threads, which is not read; run: "
                         "perf script -i FOLDER | rekindle",
                         path);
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
                           ? refuse_folder(path, file, error)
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
