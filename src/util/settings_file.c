#include "util/settings_file.h"

#include "util/utf8.h"

bool settings_next_line(struct settings_file *file, struct span *line)
{
    span_strip_prefix(&file->rest, UTF8_BOM);
    while (file->rest.size) {
        size_t size = 0;
        while (size < file->rest.size && file->rest.at[size] != '\n' && file->rest.at[size] != '\r')
            size++;
        *line = span_head(file->rest, size);
        file->rest = span_from(file->rest, size);
        if (!span_strip_prefix(&file->rest, "\r\n"))
            file->rest = span_from(file->rest, 1);
        file->line++;
        if (span_trim(*line).size)
            return true;
    }
    return false;
}

rk_status settings_locate(const struct settings_file *file, rk_status status, rk_error *error)
{
    char place[32];
    snprintf(place, sizeof place, "line %zu", file->line);
    return error_locate(error, error_locate(error, status, place), file->name);
}

rk_status settings_check_text(const struct settings_file *file, rk_error *error)
{
    if (file->rest.size && memchr(file->rest.at, '\0', file->rest.size))
        return fail_with(error, RK_ERROR_DATA, "%s: it has NUL bytes; save it as UTF-8 text",
                         file->name);
    return RK_OK;
}
