#include "pipeline/refine.h"

#include "pipeline/output.h"

struct repair {
    rk_profile *profile;
    rk_guess_options options;
};

static rk_status repair_and_report(FILE *out, const void *context, rk_error *error)
{
    struct repair repair = *(const struct repair *)context;
    repair.options.report = out;
    return rk_guess(repair.profile, &repair.options, error);
}

rk_status refine_profile(rk_profile *profile, const struct settings *settings, rk_error *error)
{
    struct repair repair = {profile, settings->guess};
    if (settings->repair_report)
        TRY(write_output(settings->repair_report, repair_and_report, &repair, error));
    else
        TRY(rk_guess(profile, &settings->guess, error));
    return rk_filter(profile, &settings->filter, error);
}
