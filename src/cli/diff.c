/* The diff command: a differential picture, a report and a gate. */
#include "cli/commands.h"

#include "cli/results.h"
#include "pipeline/pipeline.h"

struct run {
    struct settings *settings;
    struct destinations destinations;
    rk_profile *profile;
    rk_report *report;
    rk_error *error;
};

static bool wants_report(const struct settings *settings)
{
    return settings->report_format != UNSET || settings->report.gate > 0 || settings->report.watch;
}

static rk_status read_side(rk_profile **side, const struct run *run, size_t index)
{
    static const char nothing[] = "nothing 0";
    const struct settings *settings = run->settings;
    rk_status status = read_profiles(side, settings, &settings->inputs.at[index], 1, run->error);
    if (status != RK_ERROR_EMPTY || !settings->accepts_empty_input)
        return status;
    print_note(settings, run->error->message);
    return rk_collapse_memory(side, nothing, sizeof nothing - 1, "", NULL, run->error);
}

static rk_status read_both_sides(struct run *run)
{
    const struct settings *settings = run->settings;
    char *const *paths = settings->inputs.at;
    if (settings->inputs.count != 2)
        return fail_with(run->error, RK_ERROR_ARGUMENT,
                         "two profiles are needed: BEFORE and AFTER");
    rk_profile *before = NULL;
    rk_status status = read_side(&before, run, 0);
    if (status == RK_OK)
        status = read_side(&run->profile, run, 1);
    if (status == RK_OK)
        status = error_locate(run->error, rk_profile_compare(run->profile, before, run->error),
                              paths[1]);
    rk_profile_free(before);
    return status;
}

static void note_failed_gate(const struct run *run)
{
    rk_error note;
    size_t failures = rk_report_failures(run->report);
    error_set(&note, RK_OK, "the gate failed on %s%s", rk_report_function(run->report, 0, NULL),
              failures > 1 ? " and others" : "");
    print_note(run->settings, note.message);
}

static rk_status compare_and_write(struct run *run)
{
    struct settings *settings = run->settings;
    TRY(destinations_init(&run->destinations, settings,
                          TARGET_IMAGE | TARGET_PROFILE | TARGET_REPORT, wants_report(settings),
                          run->error));
    TRY(read_both_sides(run));
    rk_status status = refine_profile(run->profile, settings, run->error);
    if (status != RK_ERROR_MEMORY)
        print_notes(settings, run->profile);
    TRY(status);
    if (run->destinations.kinds & TARGET_REPORT)
        TRY(rk_report_build(&run->report, run->profile, &settings->report, run->error));
    return write_results(&(struct results){run->profile, run->report, settings->layout},
                         &run->destinations, settings, run->error);
}

rk_status run_diff(struct settings *settings, bool *falls_short, rk_error *error)
{
    struct run run = {.settings = settings, .error = error};
    rk_status status = compare_and_write(&run);
    *falls_short = status == RK_OK && run.report && rk_report_failures(run.report);
    if (*falls_short)
        note_failed_gate(&run);
    rk_report_free(run.report);
    rk_profile_free(run.profile);
    destinations_free(&run.destinations);
    return status;
}
