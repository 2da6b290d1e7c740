/* The stage's entry point: evidence, overlaps, a plan, and its outcome. */
#include "guess/outcome.h"

#include "util/options.h"
#include "util/stream.h"

static const rk_guess_options DEFAULTS = {.version = RK_GUESS_OPTIONS_VERSION, .context = -1};
static const struct options_type OPTIONS = {
    &DEFAULTS,
    sizeof DEFAULTS,
    {END_OF(rk_guess_options, report), END_OF(rk_guess_options, threads)}};

rk_status rk_guess_options_init(rk_guess_options *options, unsigned version)
{
    return options_init(&OPTIONS, options, version);
}

/* Names alone suggested the limit. It stands only if most false roots start a significant overlap.
 */
static bool overlaps_confirm_limit(const struct plan *plan)
{
    const struct overlaps *overlaps = plan->overlaps;
    const struct truncation *truncation = overlaps->truncation;
    size_t suspects = 0;
    size_t confirmed = 0;
    for (uint32_t id = 1; id < overlaps->fragments.count; id++) {
        const struct fragment *fragment = &overlaps->fragments.at[id];
        if (fragment->state < STATE_SUSPECT ||
            summary_shape(truncation->summary, fragment->sample, truncation->context).is_marked)
            continue;
        suspects++;
        confirmed += plan->placements[id].choice.overlap >= SIGNIFICANT_OVERLAP;
    }
    return truncation->limit_kind == LIMIT_NONE || truncation->is_limit_given ||
           confirmed * 2 > suspects;
}

static bool decide(struct outcome *outcome, struct truncation *truncation,
                   const rk_guess_options *options, location_id truncated)
{
    /* Twice at most: once more without a limit that did not stand. */
    bool has_memory = true;
    while (has_memory && !outcome->changes && truncation_calls_for_repair(truncation)) {
        struct overlaps overlaps;
        struct plan plan = {0};
        has_memory = overlaps_init(&overlaps, truncation) && plan_init(&plan, &overlaps, options);
        if (has_memory && overlaps_confirm_limit(&plan)) {
            has_memory = outcome_init(outcome, &plan, truncated);
        } else {
            truncation->limit_kind = LIMIT_NONE;
            truncation->limit = 0;
        }
        plan_free(&plan);
        overlaps_free(&overlaps);
    }
    return has_memory;
}

static rk_status check_options(const rk_guess_options *options, rk_error *error)
{
    TRY(check_enum((int)options->mode, RK_REPAIR_OFF, "rk_repair", error));
    if (options->overlap < 0 || options->depth < 0 || options->context < -1 ||
        !(options->confidence >= 0 && options->confidence <= 1))
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "repair takes no negative counts, and a confidence from 0 to 1");
    return RK_OK;
}

rk_status rk_guess(rk_profile *profile, const rk_guess_options *options, rk_error *error)
{
    rk_guess_options copy;
    TRY(options_copy(&OPTIONS, &copy, options, error));
    options = &copy;
    TRY(check_options(options, error));
    if (options->mode == RK_REPAIR_OFF)
        return RK_OK;

    location_id truncated = symbols_add_named(&profile->symbols, SPAN(TRUNCATED_NAME));
    struct summary summary;
    struct truncation truncation = {0};
    struct outcome outcome = {0};
    profile_allocated(profile, summary_init(&summary, profile) &&
                                   truncation_init(&truncation, &summary, options) &&
                                   decide(&outcome, &truncation, options, truncated));
    summary_free(&summary);
    rk_status status = profile_check(profile, error);
    if (status == RK_OK && options->report)
        status = report_outcome(profile, &truncation, &outcome, options->report, error);
    if (status == RK_OK && outcome.changed_samples) {
        apply_outcome(profile, &outcome);
        note_outcome(profile, &truncation, &outcome);
        status = profile_check(profile, error);
    }
    truncation_free(&truncation);
    outcome_free(&outcome);
    return status;
}

rk_status rk_guess_inspect(const rk_profile *profile, const rk_guess_options *options,
                           double *share, char *cause, size_t cause_size, rk_error *error)
{
    rk_guess_options copy;
    TRY(options_copy(&OPTIONS, &copy, options, error));
    TRY(check_options(&copy, error));
    struct summary summary;
    struct truncation truncation = {0};
    struct outcome outcome = {0};
    struct buffer text = {0};
    bool has_memory = summary_init(&summary, profile) &&
                      truncation_init(&truncation, &summary, &copy) &&
                      decide(&outcome, &truncation, &copy, 0);
    double weight = outcome.placed_weight + outcome.unplaced_weight;
    *share = weight > 0 ? weight / outcome.total_weight : 0;
    if (weight > 0)
        add_causes(&text, &truncation);
    snprintf(cause, cause_size, "%s", buffer_text(&text));
    has_memory &= !text.failed;
    buffer_free(&text);
    summary_free(&summary);
    truncation_free(&truncation);
    outcome_free(&outcome);
    return has_memory ? RK_OK : fail_memory(error);
}

rk_status rk_guess_stream(rk_profile *profile, rk_write_fn *write, void *context,
                          const rk_guess_options *options, rk_error *error)
{
    rk_guess_options copy;
    TRY(options_copy(&OPTIONS, &copy, options, error));
    struct stream stream;
    TRY(stream_open(&stream, write, context, error));
    copy.report = stream.file;
    return stream_close(&stream, rk_guess(profile, &copy, error), error);
}
