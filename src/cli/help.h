/* What the program says about itself. All goes to standard output. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "pipeline/settings.h"

struct command_info {
    const char *name;
    const char *operands;
    const char *summary;
    enum command command; /* 0 for those that read no profile. */
};

/* Ends with a row of zeros. */
extern const struct command_info COMMANDS[];

void print_help(enum command command);
void print_formats(void);

/* Prints the words that could follow `previous`, one on each line, for a shell to choose from. If
 * there are none, a file's name should follow. */
void print_completions(enum command command, const char *previous, const char *word);

#endif
