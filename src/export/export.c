#include "export/export.h"

rk_status rk_export(const rk_profile *profile, FILE *out, const rk_export_options *options,
                    rk_error *error)
{
    const rk_export_options defaults = rk_export_options_default();
    options = options ? options : &defaults;
    TRY(check_version(options->version, 1, error));
    if (options->format == RK_EXPORT_PPROF)
        TRY(export_pprof(profile, out, error));
    else
        TRY(export_folded(profile, out, options, error));
    return check_written(out, error);
}
