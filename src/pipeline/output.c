#include "pipeline/output.h"

#include "util/index.h"
#include "util/limits.h"
#include "util/stream.h"
#include "util/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const int INTERRUPTS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

void hold_interrupts(sigset_t *previous)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(INTERRUPTS); i++) {
        /* An ignored signal, as under nohup, would become pending if it were held. */
        struct sigaction action;
        if (sigaction(INTERRUPTS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&held, INTERRUPTS[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, previous);
}

void release_interrupts(const sigset_t *previous)
{
    pthread_sigmask(SIG_SETMASK, previous, NULL);
}

bool is_interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(INTERRUPTS); i++)
        if (sigismember(&pending, INTERRUPTS[i]))
            return true;
    return false;
}

struct job {
    const char *path; /* As the user gave it. */
    write_fn *write;
    const void *context;
    rk_error *error;
};

/* Only a failure to write is the file's, and so gets its name. */
static rk_status write_and_close(const struct job *job, FILE *out)
{
    if (!out)
        return fail_errno(job->error, job->path);
    rk_status status = job->write(out, job->context, job->error);
    if (out != stdout && fclose(out) != 0 && status == RK_OK)
        status = fail_errno(job->error, "cannot write");
    return status == RK_ERROR_IO ? error_locate(job->error, status, job->path) : status;
}

/* A file that is written under a name of its own, and then renamed into place. It is made at the
 * first write, so that an interrupt during the work before that ends the program at once. */
struct partial {
    const char *path;
    const struct stat *existing; /* The file that it is to replace, or NULL. */
    int file;
    bool has_begun;
    sigset_t signals;
    int failure; /* The first errno. */
};

static bool partial_begin(struct partial *partial)
{
    if (!partial->has_begun) {
        partial->has_begun = true;
        hold_interrupts(&partial->signals);
        unlink(partial->path);
        partial->file = open(partial->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        partial->failure = partial->file < 0 ? errno : 0;
        if (partial->file >= 0 && partial->existing)
            fchmod(partial->file, partial->existing->st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    }
    if (!partial->failure && is_interrupted())
        partial->failure = EINTR;
    errno = partial->failure;
    return !partial->failure;
}

/* Small pieces let an interrupt be noticed soon. */
static ptrdiff_t partial_write(void *context, const void *bytes, size_t size)
{
    struct partial *partial = context;
    ssize_t written = partial_begin(partial) ? write(partial->file, bytes, MIN(size, MIB(1))) : -1;
    partial->failure = written < 0 ? errno : 0;
    return written;
}

static rk_status partial_end(struct partial *partial, const struct job *job, const char *target,
                             rk_status status)
{
    if (status == RK_OK)
        partial_begin(partial);
    if (!partial->has_begun)
        return status;
    if (partial->file >= 0 && close(partial->file) != 0 && !partial->failure)
        partial->failure = errno;
    if (status == RK_OK && !partial->failure && rename(partial->path, target) != 0)
        partial->failure = errno;
    if (partial->failure)
        status = fail_with(job->error, RK_ERROR_IO, "%s: %s%s", job->path,
                           partial->file < 0 ? "" : "cannot write: ", strerror(partial->failure));
    if (status != RK_OK)
        unlink(partial->path);
    release_interrupts(&partial->signals);
    return status;
}

/* The target's own name may be as long as a name can be, so the partial one is made of its hash. */
static rk_status write_beside(const struct job *job, const char *target,
                              const struct stat *existing)
{
    struct span name = span_base_name(span_of(target));
    struct buffer path = {0};
    buffer_add(&path, span_between(target, name.at));
    buffer_printf(&path, "%016jx.%jd" PARTIAL_SUFFIX, (uintmax_t)XXH3_64bits(name.at, name.size),
                  (intmax_t)getpid());
    struct partial partial = {.path = buffer_text(&path), .existing = existing};
    struct stream stream;
    rk_status status = path.failed ? fail_memory(job->error)
                                   : stream_open(&stream, partial_write, &partial, job->error);
    if (status == RK_OK) {
        status =
            stream_close(&stream, job->write(stream.file, job->context, job->error), job->error);
        status = partial_end(&partial, job, target, status);
    }
    buffer_free(&path);
    return status;
}

/* /dev/stdout and its kin may lead to a regular file, but stand for an open descriptor. */
static bool names_descriptor(const char *path)
{
    struct span name = span_of(path);
    return span_starts(name, "/dev/std") || span_starts(name, "/dev/fd/") ||
           span_starts(name, "/proc/");
}

rk_status write_output(const char *path, write_fn *write, const void *context, rk_error *error)
{
    struct job job = {is_standard_stream(path) ? "standard output" : path, write, context, error};
    if (is_standard_stream(path))
        return write_and_close(&job, stdout);
    struct stat existing;
    if (stat(path, &existing) != 0)
        return write_beside(&job, path, NULL);
    if (!S_ISREG(existing.st_mode) || names_descriptor(path))
        return write_and_close(&job, fopen(path, "ab"));

    /* A link stays a link, and what it leads to is replaced. */
    char *target = realpath(path, NULL);
    rk_status status = target ? write_beside(&job, target, &existing) : fail_errno(error, path);
    free(target);
    return status;
}

rk_status write_buffer(FILE *out, const void *buffer, rk_error *error)
{
    return write_bytes(buffer, out, error);
}

rk_status read_small_file(const char *path, struct buffer *bytes, rk_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail_errno(error, path);
    char block[16 * 1024];
    size_t size = 0;
    while (bytes->size <= MIB(LIMIT_LINE_MIB) && (size = fread(block, 1, sizeof block, file)))
        buffer_add(bytes, (struct span){block, size});
    rk_status status = ferror(file) ? fail_errno(error, path) : RK_OK;
    fclose(file);
    if (size)
        return fail_with(error, RK_ERROR_LIMIT, "%s: it is larger than the limit of %d MiB", path,
                         LIMIT_LINE_MIB);
    return bytes->failed ? fail_memory(error) : status;
}
