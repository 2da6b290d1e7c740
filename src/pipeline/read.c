#include "pipeline/read.h"

#include "pipeline/output.h"
#include "pipeline/progress.h"

#include <sys/stat.h>

static void show_reading(void *progress, uint64_t bytes)
{
    progress_show(progress, bytes, "reading");
}

static rk_status read_profile(rk_profile **profile, const struct settings *settings,
                              const char *path, rk_error *error)
{
    struct stat about;
    bool has_size = stat(path, &about) == 0 && S_ISREG(about.st_mode);
    struct progress progress;
    progress_init(&progress, settings->is_quiet, has_size ? (uint64_t)about.st_size : 0);
    rk_collapse_options options = settings->collapse;
    options.progress = show_reading;
    options.progress_context = &progress;
    rk_status status = rk_collapse_file(profile, path, &options, error);
    progress_clear(&progress);
    return status;
}

rk_status absorb_profile(rk_profile **sum, rk_profile *profile, const char *name, rk_error *error)
{
    if (!*sum) {
        *sum = profile;
        return RK_OK;
    }
    rk_status status = error_locate(error, rk_profile_merge(*sum, profile, error), name);
    rk_profile_free(profile);
    return status;
}

/* An empty file among others adds nothing, and is only noted. flamegraph.pl joins its files into
 * one text, so there a file of damaged lines is no worse. */
static rk_status add_profile(rk_profile **sum, const struct settings *settings, const char *path,
                             bool is_last, bool *is_mixed, rk_error *error)
{
    rk_profile *profile = NULL;
    rk_status status = read_profile(&profile, settings, path, error);
    bool adds_nothing =
        status == RK_ERROR_EMPTY || (status == RK_ERROR_DATA && settings->is_compat &&
                                     settings->command == RENDER && !settings->collapse.strict);
    if (adds_nothing && (*sum || !is_last)) {
        print_note(settings, error->message);
        return RK_OK;
    }
    TRY(status);
    *is_mixed |= *sum && rk_profile_is_differential(*sum) != rk_profile_is_differential(profile);
    return absorb_profile(sum, profile, path, error);
}

static bool can_be_read_again(const char *path)
{
    struct stat about;
    return !is_standard_stream(path) && stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

static rk_status read_all(rk_profile **profile, const struct settings *settings, char *const *paths,
                          size_t count, bool *is_mixed, rk_error *error)
{
    *profile = NULL;
    rk_status status = count ? RK_OK : read_profile(profile, settings, "-", error);
    for (size_t i = 0; status == RK_OK && i < count; i++)
        status = add_profile(profile, settings, paths[i], i + 1 == count, is_mixed, error);
    if (status != RK_OK) {
        rk_profile_free(*profile);
        *profile = NULL;
    }
    return status;
}

rk_status read_profiles(rk_profile **profile, const struct settings *settings, char *const *paths,
                        size_t count, rk_error *error)
{
    bool is_mixed = false;
    rk_status status = read_all(profile, settings, paths, count, &is_mixed, error);
    for (size_t i = 0; i < count; i++)
        is_mixed &= can_be_read_again(paths[i]);
    if (status != RK_ERROR_DATA || !is_mixed || settings->collapse.counts)
        return status;
    /* Folded text is a differential only if every line of every file has two counts. */
    struct settings again = *settings;
    again.collapse.counts = 1;
    return read_all(profile, &again, paths, count, &is_mixed, error);
}
