#include "export/export.h"

rk_status export_pprof(const rk_profile *profile, FILE *out, rk_error *error)
{
    (void)profile;
    (void)out;
    return fail_with(error, RK_ERROR_ARGUMENT, "pprof is not written yet");
}
