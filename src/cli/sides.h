/* Reading BEFORE and AFTER, each of which is one profile or a folder or archive of runs. */
#ifndef CLI_SIDES_H
#define CLI_SIDES_H

#include "pipeline/settings.h"

/* Makes one differential of the settings' two inputs. Release it with rk_profile_free(). */
rk_status read_differential(rk_profile **differential, const struct settings *settings,
                            rk_error *error);

#endif
