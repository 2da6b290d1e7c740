/* Walking the lines of a small text file that a person wrote. */
#ifndef UTIL_SETTINGS_FILE_H
#define UTIL_SETTINGS_FILE_H

#include "util/error.h"

struct settings_file {
    struct span rest;
    const char *name;
    size_t line;
};

/* Lends the next line that is not blank, without a BOM or its line end of any kind. */
bool settings_next_line(struct settings_file *file, struct span *line);

/* Puts "NAME: line N: " before the message, unless `status` is RK_OK. */
rk_status settings_locate(const struct settings_file *file, rk_status status, rk_error *error);

/* Refuses UTF-16, or anything else with a NUL in it. */
rk_status settings_check_text(const struct settings_file *file, rk_error *error);

#endif
