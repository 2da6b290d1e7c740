#include "batch/item.h"

#include "cli/output.h"

#include <errno.h>
#include <unistd.h>

struct work {
    const struct site *site;
    struct item *item;
    struct summary summary;
    rk_profile *profile;
    rk_report *report;
    struct buffer files;
    struct buffer diff_files;
    rk_error diff_fault;
    struct buffer path;
    struct record record;
    bool is_reading; /* So a failure of input or output is the item's own. */
};

static ptrdiff_t read_content(void *file, void *bytes, size_t size)
{
    size_t count = fread(bytes, 1, size, file);
    if (!is_interrupted())
        return ferror(file) ? -1 : (ptrdiff_t)count;
    errno = EINTR;
    return -1;
}

static rk_status read_item(struct work *work, rk_profile **profile, bool is_for_diff,
                           rk_error *error)
{
    rk_collapse_options options = work->site->settings->collapse;
    options.threads = 1;
    options.keep_guesses &= !is_for_diff;
    options.keep_order &= !is_for_diff;
    rewind(work->item->content);
    return rk_collapse_stream(profile, read_content, work->item->content, work->summary.name,
                              &options, error);
}

static bool is_unchanged(struct work *work)
{
    uint64_t key = 0;
    const struct span *fields = work->record.fields;
    if (!record_load(&work->record, work->site, work->summary.stem) ||
        !span_to_hex(fields[FIELD_KEY], &key) || key != work->summary.key ||
        !span_is(fields[FIELD_STATUS], STATUS_DRAWN))
        return false;
    for (struct span files = fields[FIELD_FILES]; files.size;) {
        struct span file = span_take_word(&files);
        if (access(site_path(work->site, &work->path, "%.*s", (int)file.size, file.at), F_OK) != 0)
            return false;
    }
    return true;
}

/* The item is read again, since the two sides must be repaired together. */
static rk_status draw_diff(struct work *work, rk_error *error)
{
    const struct site *site = work->site;
    rk_profile *profile = NULL;
    struct buffer stem = {0};
    buffer_printf(&stem, "%s.diff", work->summary.stem);
    rk_status status = stem.failed ? fail_memory(error) : read_item(work, &profile, true, error);
    if (status == RK_OK)
        status = rk_profile_compare(profile, site->baseline, error);
    if (status == RK_OK)
        status = refine_profile(profile, site->settings, error);
    if (status == RK_OK)
        status = site_draw(site, profile, buffer_text(&stem), work->summary.name, &work->diff_files,
                           error);
    rk_profile_free(profile);
    buffer_free(&stem);
    if (status != RK_ERROR_DATA)
        return status;
    error_set(&work->diff_fault, status, "no differential: %s", error->message);
    work->summary.diff_note = work->diff_fault.message;
    return RK_OK;
}

static rk_status draw_item(struct work *work, rk_error *error)
{
    const struct site *site = work->site;
    TRY(read_item(work, &work->profile, false, error));
    work->is_reading = false;
    TRY(refine_profile(work->profile, site->settings, error));
    TRY(rk_report_build(&work->report, work->profile, NULL, error));
    TRY(site_draw(site, work->profile, work->summary.stem, work->summary.name, &work->files,
                  error));
    if (site->baseline)
        TRY(draw_diff(work, error));
    if (work->files.failed || work->diff_files.failed)
        return fail_memory(error);
    work->summary.profile = work->profile;
    work->summary.report = work->report;
    work->summary.files = buffer_span(&work->files);
    work->summary.diff_files = buffer_span(&work->diff_files);
    return RK_OK;
}

/* Messages start with the item's name, which its card and its line show already. */
static void drop_name(rk_error *fault, const char *name)
{
    struct span cause = span_of(fault->message);
    if (span_strip_prefix(&cause, name) && span_strip_prefix(&cause, ": "))
        memmove(fault->message, cause.at, cause.size + 1);
}

static rk_status do_work(struct work *work, enum result *result, rk_error *error)
{
    static const char *const statuses[] = {[RESULT_DRAWN] = STATUS_DRAWN,
                                           [RESULT_IGNORED] = STATUS_IGNORED,
                                           [RESULT_FAILED] = STATUS_FAILED};
    rk_error *fault = &work->item->fault;
    if (fault->status == RK_OK && !hash_stream(work->item->content, &work->summary.key))
        fail_errno(fault, "cannot read");
    *result = RESULT_UNCHANGED;
    if (fault->status == RK_OK && is_unchanged(work))
        return RK_OK;

    unlink(site_path(work->site, &work->path, RECORDS_FOLDER "/%s", work->summary.stem));
    rk_status status = fault->status == RK_OK ? draw_item(work, fault) : fault->status;
    if (is_interrupted() ||
        (!work->is_reading && (status == RK_ERROR_IO || status == RK_ERROR_ARGUMENT)))
        return fail_with(error, RK_ERROR_IO, "%s",
                         is_interrupted() ? "interrupted" : fault->message);
    drop_name(fault, work->summary.name);
    *result = status == RK_OK                  ? RESULT_DRAWN
              : status == RK_ERROR_NOT_PROFILE ? RESULT_IGNORED
                                               : RESULT_FAILED;
    work->summary.status = statuses[*result];
    work->summary.cause = fault->message;

    buffer_clear(&work->record.text);
    if (!record_make(&work->record, work->site, &work->summary))
        return fail_memory(error);
    return write_output(
        site_path(work->site, &work->path, RECORDS_FOLDER "/%s", work->summary.stem), write_buffer,
        &work->record.text, error);
}

rk_status process_item(const struct site *site, struct item *item, const char *stem,
                       enum result *result, rk_error *error)
{
    struct work work = {
        .site = site,
        .item = item,
        .summary = {.name = buffer_text(&item->name), .stem = stem, .key = site->fingerprint},
        .is_reading = true,
    };
    rk_status status = do_work(&work, result, error);
    rk_profile_free(work.profile);
    rk_report_free(work.report);
    buffer_free(&work.files);
    buffer_free(&work.diff_files);
    buffer_free(&work.path);
    buffer_free(&work.record.text);
    return status;
}
