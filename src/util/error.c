#include "util/error.h"

#include <errno.h>

const char *rk_version(void)
{
    return REKINDLE_VERSION;
}

void replace_control_bytes(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            *text = is_blank(*text) ? ' ' : '?';
}

void error_set(rk_error *error, rk_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    replace_control_bytes(error->message);
    error->status = status;
}

rk_status fail_errno(rk_error *error, const char *what)
{
    return fail_with(error, RK_ERROR_IO, "%s: %s", what, strerror(errno));
}

rk_status error_locate(rk_error *error, rk_status status, const char *place)
{
    if (error && status != RK_OK) {
        rk_error cause = *error;
        error_set(error, status, "%s: %s", place, cause.message);
    }
    return status;
}

rk_status check_written(FILE *out, rk_error *error)
{
    return fflush(out) == 0 && !ferror(out) ? RK_OK : fail_errno(error, "cannot write");
}

rk_status write_bytes(const struct buffer *bytes, FILE *out, rk_error *error)
{
    if (bytes->failed)
        return fail_memory(error);
    fwrite(buffer_span(bytes).at, 1, bytes->size, out);
    return check_written(out, error);
}

rk_status write_and_free(struct buffer *bytes, FILE *out, rk_error *error)
{
    rk_status status = write_bytes(bytes, out, error);
    buffer_free(bytes);
    return status;
}
