#include "batch/comparison.h"

#include <rekindle/runs.h>

rk_status compare_profile(rk_profile *profile, const rk_profile *baseline, rk_error *error)
{
    rk_profile *before = NULL;
    TRY(rk_profile_copy(&before, baseline, error));
    rk_status status = rk_profiles_match_names((rk_profile *[]){before, profile}, 2, error);
    if (status == RK_OK)
        status = rk_profile_compare(profile, before, error);
    rk_profile_free(before);
    return status;
}

rk_status judge_differential(rk_report **report, rk_profile *profile,
                             const struct settings *settings, rk_error *error)
{
    TRY(rk_report_build(report, profile, &settings->report, error));
    return rk_report_annotate(*report, profile, error);
}
