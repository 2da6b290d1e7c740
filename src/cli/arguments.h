/* Walking a command line. Options and files may come in any order, and "--" ends the options. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/options.h"

struct arguments {
    char **next; /* Ends in NULL. */
    struct settings *settings;
    rk_error *error;
};

/* An argument that starts with a dash. */
struct flag {
    const char *text;
    struct span name;  /* Without dashes or value. */
    const char *value; /* After "=", or NULL. */
    bool has_one_dash;
};

/* Handles a flag, and takes any value that follows it. */
typedef rk_status flag_fn(struct arguments *arguments, struct flag flag, const void *context);

rk_status parse_arguments(struct arguments *arguments, flag_fn *handle, const void *context);

/* Makes sure that the flag has a value exactly if it takes one. */
rk_status take_value(struct arguments *arguments, struct flag *flag, bool takes_value);

/* The flag_fn of our own options. */
rk_status handle_own_flag(struct arguments *arguments, struct flag flag, const void *context);

#endif
