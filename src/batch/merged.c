/* Graphs of everything. Each profile is read back from its own picture, with its guesses, so that
 * nothing is kept in memory from item to item, and shards need hand over nothing else. */
#include "batch/gallery.h"

static bool is_of_unit(const struct listing *listing, const char *unit)
{
    return *listing->merge_file && strcmp(listing->unit, unit) == 0;
}

static rk_status add_listing(rk_profile **sum, const struct site *site,
                             const struct listing *listing, rk_error *error)
{
    rk_collapse_options options = rk_collapse_options_default();
    options.keep_guesses = true;
    struct buffer path = {0};
    rk_profile *profile = NULL;
    rk_status status = rk_collapse_file(&profile, site_path(site, &path, "%s", listing->merge_file),
                                        &options, error);
    buffer_free(&path);
    return status == RK_OK ? absorb_profile(sum, profile, listing->name, error) : status;
}

static rk_status add_merged_record(struct gallery *gallery, const rk_profile *sum, size_t count,
                                   rk_error *error)
{
    struct buffer name = {0};
    struct buffer stem = {0};
    struct buffer files = {0};
    rk_report *report = NULL;
    buffer_printf(&name, "All profiles in %s (%zu)", rk_profile_unit(sum), count);
    buffer_add_text(&stem, "merged.");
    add_stem(&stem, span_of(rk_profile_unit(sum)));
    rk_status status =
        name.failed || stem.failed || !vec_extend(&gallery->merged, gallery->merged.count + 1)
            ? fail_memory(error)
            : rk_report_build(&report, sum, NULL, error);
    if (status == RK_OK)
        status =
            site_draw(gallery->site, sum, buffer_text(&stem), buffer_text(&name), &files, error);
    struct summary summary = {.name = buffer_text(&name),
                              .stem = buffer_text(&stem),
                              .status = STATUS_DRAWN,
                              .profile = sum,
                              .report = report,
                              .files = buffer_span(&files)};
    if (status == RK_OK &&
        (files.failed || !record_make(&vec_last(&gallery->merged), gallery->site, &summary)))
        status = fail_memory(error);
    rk_report_free(report);
    buffer_free(&name);
    buffer_free(&stem);
    buffer_free(&files);
    return status;
}

static rk_status draw_unit(struct gallery *gallery, const char *unit, rk_error *error)
{
    rk_profile *sum = NULL;
    size_t count = 0;
    rk_status status = RK_OK;
    for (size_t i = 0; status == RK_OK && i < gallery->listings.count; i++) {
        if (is_of_unit(&gallery->listings.at[i], unit)) {
            status = add_listing(&sum, gallery->site, &gallery->listings.at[i], error);
            count++;
        }
    }
    if (status == RK_OK)
        status = add_merged_record(gallery, sum, count, error);
    rk_profile_free(sum);
    return status;
}

rk_status draw_merged_graphs(struct gallery *gallery, rk_error *error)
{
    for (size_t i = 0; i < gallery->listings.count; i++) {
        const struct listing *listing = &gallery->listings.at[i];
        bool is_done = !*listing->merge_file;
        for (size_t done = 0; done < gallery->merged.count; done++)
            is_done |= span_is(gallery->merged.at[done].fields[FIELD_UNIT], listing->unit);
        if (!is_done)
            TRY(draw_unit(gallery, listing->unit, error));
    }
    if (!gallery->merged.count && gallery->site->settings->joins)
        return fail_with(error, RK_ERROR_DATA,
                         "no picture holds a profile to merge; give the shards --merge too");
    return RK_OK;
}
