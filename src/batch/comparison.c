#include "batch/comparison.h"

#include <rekindle/runs.h>

rk_status compare_profile(rk_profile *profile, const rk_profile *baseline, rk_error *error)
{
    return rk_profile_compare(profile, baseline, error);
}

rk_status judge_differential(rk_report **report, rk_profile *profile,
                             const struct settings *settings, rk_error *error)
{
    return rk_report_build(report, profile, &settings->report, error);
}
