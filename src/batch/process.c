#include "batch/process.h"

#include "pipeline/output.h"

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
    struct buffer path;
    struct record record;
    bool is_reading; /* So a failure of input or output is the item's own. */
};

static ptrdiff_t read_content(void *item, void *bytes, size_t size)
{
    if (!is_interrupted())
        return item_read(item, bytes, size);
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
    item_rewind(work->item);
    return rk_collapse_stream(profile, read_content, work->item, work->summary.name, &options,
                              error);
}

/* Mixes the content into the key. An empty file, such as a .gitkeep, is not a profile gone wrong.
 */
static void hash_content(struct work *work)
{
    struct item *item = work->item;
    char block[64 * 1024];
    ptrdiff_t size = item_read(item, block, sizeof block);
    bool is_empty = size == 0;
    for (; size > 0; size = item_read(item, block, sizeof block))
        work->summary.key = XXH3_64bits_withSeed(block, (size_t)size, work->summary.key);
    if (size < 0)
        fail_errno(&item->fault, "cannot read");
    else if (is_empty)
        error_set(&item->fault, RK_ERROR_NOT_PROFILE, "it is empty");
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
    buffer_printf(&work->item->notes, "no differential: %s\n", error->message);
    return RK_OK;
}

/* Messages start with the item's name, which its card and its line show already. */
static const char *without_name(const struct work *work, const char *message)
{
    struct span rest = span_of(message);
    bool has_name = span_strip_prefix(&rest, work->summary.name) && span_strip_prefix(&rest, ": ");
    return has_name ? rest.at : message;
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
    for (size_t i = 0; rk_profile_note(work->profile, i); i++)
        buffer_printf(&work->item->notes, "%s\n",
                      without_name(work, rk_profile_note(work->profile, i)));
    if (site->baseline)
        TRY(draw_diff(work, error));
    if (work->item->notes.failed || work->files.failed || work->diff_files.failed)
        return fail_memory(error);
    work->summary.notes = buffer_span(&work->item->notes);
    work->summary.profile = work->profile;
    work->summary.report = work->report;
    work->summary.files = buffer_span(&work->files);
    work->summary.diff_files = buffer_span(&work->diff_files);
    return RK_OK;
}

static rk_status do_work(struct work *work, enum result *result, rk_error *error)
{
    static const char *const statuses[] = {[RESULT_DRAWN] = STATUS_DRAWN,
                                           [RESULT_IGNORED] = STATUS_IGNORED,
                                           [RESULT_FAILED] = STATUS_FAILED};
    rk_error *fault = &work->item->fault;
    if (fault->status == RK_OK)
        hash_content(work);
    *result = RESULT_UNCHANGED;
    if (fault->status == RK_OK && is_unchanged(work))
        return RK_OK;

    unlink(site_path(work->site, &work->path, RECORDS_FOLDER "/%s", work->summary.stem));
    rk_status status = fault->status == RK_OK ? draw_item(work, fault) : fault->status;
    if (is_interrupted() ||
        (!work->is_reading && (status == RK_ERROR_IO || status == RK_ERROR_ARGUMENT)))
        return fail_with(error, RK_ERROR_IO, "%s",
                         is_interrupted() ? "interrupted" : fault->message);
    const char *cause = without_name(work, fault->message);
    memmove(fault->message, cause, strlen(cause) + 1);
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
