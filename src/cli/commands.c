#include "cli/commands.h"

#include "cli/results.h"
#include "pipeline/pipeline.h"

struct run {
    struct settings *settings;
    struct destinations destinations;
    rk_profile *profile;
    rk_report *report;
};

static rk_status read_and_write(struct run *run, rk_error *error)
{
    struct settings *settings = run->settings;
    unsigned kinds = settings->command == RENDER    ? TARGET_IMAGE
                     : settings->command == CONVERT ? TARGET_PROFILE
                                                    : TARGET_REPORT;
    TRY(destinations_init(&run->destinations, settings, kinds, false, error));
    TRY(read_profiles(&run->profile, settings, settings->inputs.at, settings->inputs.count, error));
    rk_status status = refine_profile(run->profile, settings, error);
    if (status != RK_ERROR_MEMORY)
        print_notes(settings, run->profile);
    TRY(status);
    if (kinds == TARGET_REPORT)
        TRY(rk_report_build(&run->report, run->profile, &settings->report, error));
    return write_results(&(struct results){run->profile, run->report, settings->layout},
                         &run->destinations, settings, error);
}

rk_status run_command(struct settings *settings, rk_error *error)
{
    struct run run = {.settings = settings};
    rk_status status = read_and_write(&run, error);
    rk_report_free(run.report);
    rk_profile_free(run.profile);
    destinations_free(&run.destinations);
    return status;
}
