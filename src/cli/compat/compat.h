/* Other tools' command lines. Each is a table of flags and defaults over our own options. */
#ifndef CLI_COMPAT_COMPAT_H
#define CLI_COMPAT_COMPAT_H

#include "cli/arguments.h"

/* `means` is our options with spaces between, each "name" or "name=value". If the last ends in "=",
 * the flag takes a value, which goes there. */
struct tool_flag {
    const char *name;
    const char *means;
    char letter;
};

enum dialect {
    DIALECT_GNU,  /* --name, and letters that can be joined. */
    DIALECT_PERL, /* One dash or two, any case, and any prefix that is unique. */
    DIALECT_AWK   /* As GNU, but a flag is an assignment, without dashes, before the files. */
};

struct tool {
    const char *name;
    const char *summary;
    enum command command;
    enum dialect dialect;
    const char *defaults;          /* As a flag's `means`. */
    const struct tool_flag *flags; /* Ends with a row of zeros. */
};

/* Ends with a row of zeros. */
extern const struct tool TOOLS[];

/* Takes a tool's name and all its arguments, and initialises the settings from them. */
rk_status parse_tool_arguments(const struct tool **tool, struct arguments *arguments);

void print_tools(void);
void print_tool_help(const struct tool *tool);

/* Writes the picture that flamegraph.pl gives for input that it cannot use. */
void draw_no_input_error(const struct settings *settings);

#endif
