#include "util/stream.h"

#include <errno.h>

/* Returns false unless the caller's function takes every byte. */
static bool write_all(const struct stream *stream, struct span bytes)
{
    while (bytes.size) {
        errno = EIO;
        ptrdiff_t taken = stream->write(stream->context, bytes.at, bytes.size);
        if (taken <= 0)
            return false;
        bytes = span_from(bytes, (size_t)taken);
    }
    return true;
}

#ifdef __APPLE__
static int pass_on(void *stream, const char *bytes, int size)
{
    return write_all(stream, (struct span){bytes, (size_t)size}) ? size : -1;
}

static FILE *open_file(struct stream *stream)
{
    return fwopen(stream, pass_on);
}
#else
static ssize_t pass_on(void *stream, const char *bytes, size_t size)
{
    /* glibc takes 0 for a failure, and musl takes -1. */
#ifdef __GLIBC__
    const ssize_t failure = 0;
#else
    const ssize_t failure = -1;
#endif
    return write_all(stream, (struct span){bytes, size}) ? (ssize_t)size : failure;
}

static FILE *open_file(struct stream *stream)
{
    return fopencookie(stream, "w", (cookie_io_functions_t){.write = pass_on});
}
#endif

rk_status stream_open(struct stream *stream, rk_write_fn *write, void *context, rk_error *error)
{
    if (!write)
        return fail_with(error, RK_ERROR_ARGUMENT, "the function to write to is NULL");
    *stream = (struct stream){.write = write, .context = context};
    stream->file = open_file(stream);
    return stream->file ? RK_OK : fail_memory(error);
}

rk_status stream_close(struct stream *stream, rk_status status, rk_error *error)
{
    if (status == RK_OK)
        status = check_written(stream->file, error);
    fclose(stream->file);
    return status;
}
