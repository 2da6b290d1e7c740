/* The commands that read one profile, or two. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "pipeline/settings.h"

/* Runs render, convert, diff or top. A gate that fails is no error, but sets `falls_short`. */
rk_status run_command(struct settings *settings, bool *falls_short, rk_error *error);

#endif
