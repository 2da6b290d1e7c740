#include "batch/files.h"

#include "batch/folder.h"
#include "util/intern.h"

#include <sys/stat.h>

struct walk {
    file_list *files;
    const char *output;
    string_list pending; /* The next path is last. */
    rk_error *error;
};

static bool is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Drops "." and doubled slashes, and lets ".." cancel the folder before it. */
static void add_plain_path(struct buffer *plain, struct span path)
{
    if (span_starts(path, "/"))
        buffer_add_char(plain, '/');
    size_t root = plain->size;
    while (path.size) {
        struct span part = span_take(&path, '/');
        struct span last = span_base_name(buffer_span(plain));
        if (span_is(part, "..") && last.size && !span_is(last, ".."))
            plain->size = MAX(plain->size - last.size, root + 1) - 1;
        else if (part.size && !span_is(part, "."))
            buffer_printf(plain, "%s%.*s", plain->size > root ? "/" : "", (int)part.size, part.at);
    }
    if (!plain->size)
        buffer_add_char(plain, '.');
}

static rk_status add_children(struct walk *walk, const char *path)
{
    string_list names = {0};
    struct buffer child = {0};
    rk_status status = list_folder(path, &names, walk->error);
    for (size_t i = names.count; status == RK_OK && i-- > 0;) {
        buffer_clear(&child);
        if (strcmp(path, ".") != 0)
            buffer_printf(&child, "%s%s", path, span_ends(span_of(path), "/") ? "" : "/");
        buffer_add_text(&child, names.at[i]);
        status = child.failed ? fail_memory(walk->error)
                              : string_list_add(&walk->pending, buffer_span(&child), walk->error);
    }
    buffer_free(&child);
    string_list_free(&names);
    return status;
}

static rk_status add_file(struct walk *walk, const char *path, struct file file)
{
    file.path = strndup(path, strlen(path));
    if (file.path && vec_push(walk->files, file))
        return RK_OK;
    free(file.path);
    return fail_memory(walk->error);
}

/* What cannot be read is listed as a file, to fail in its turn. */
static rk_status add_path(struct walk *walk, const char *path, bool is_given)
{
    struct stat about = {0};
    struct file file = {.is_link = lstat(path, &about) == 0 && S_ISLNK(about.st_mode)};
    if (stat(path, &about) != 0)
        return is_given ? fail_errno(walk->error, path) : add_file(walk, path, file);

    if (S_ISREG(about.st_mode)) {
        file.size = (uint64_t)about.st_size;
    } else if (!S_ISDIR(about.st_mode)) {
        if (is_given)
            return fail_with(walk->error, RK_ERROR_ARGUMENT, "%s: it is not a file or a folder",
                             path);
        file.skipped = "it is a device, a pipe or a socket, not a file";
    } else if (walk->output && is_same_file(path, walk->output)) {
        return is_given
                   ? fail_with(walk->error, RK_ERROR_ARGUMENT, "%s: it is also the output", path)
                   : RK_OK;
    } else if (file.is_link && !is_given) {
        file.skipped = "it is a link to a folder, which is followed only if it is named";
    } else {
        rk_status status = add_children(walk, path);
        if (status != RK_ERROR_IO)
            return status;
    }
    return add_file(walk, path, file);
}

static rk_status add_given_path(struct walk *walk, const char *given)
{
    struct buffer plain = {0};
    add_plain_path(&plain, span_of(given));
    /* After a link, ".." leads elsewhere than the spelling suggests. */
    const char *start = is_same_file(given, buffer_text(&plain)) ? buffer_text(&plain) : given;
    rk_status status = plain.failed ? fail_memory(walk->error) : add_path(walk, start, true);
    buffer_free(&plain);
    while (status == RK_OK && walk->pending.count) {
        char *path = walk->pending.at[--walk->pending.count];
        status = add_path(walk, path, false);
        free(path);
    }
    return status;
}

/* Hard links are files of their own, as they would be once copied or put in a zip. */
static bool is_repeat(struct intern *seen, const struct file *file)
{
    char *real = file->skipped ? NULL : realpath(file->path, NULL);
    size_t count = intern_count(seen);
    bool is_known = intern_add(seen, span_of(real ? real : file->path)) < count;
    free(real);
    return is_known && !seen->failed;
}

/* A second spelling of a path is dropped. A link to another input is listed, and yields to it. */
static rk_status drop_repeats(file_list *files, rk_error *error)
{
    struct intern seen = {0};
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (!files->at[i].is_link && is_repeat(&seen, &files->at[i]))
            free(files->at[i].path);
        else
            files->at[kept++] = files->at[i];
    }
    files->count = kept;
    for (size_t i = 0; i < files->count; i++)
        if (files->at[i].is_link && is_repeat(&seen, &files->at[i]))
            files->at[i].skipped = "it is a link to another of the inputs";
    bool has_failed = seen.failed;
    intern_free(&seen);
    return has_failed ? fail_memory(error) : RK_OK;
}

rk_status find_files(file_list *files, char *const *paths, size_t count, const char *output,
                     rk_error *error)
{
    struct walk walk = {.files = files, .output = output, .error = error};
    rk_status status = RK_OK;
    for (size_t i = 0; status == RK_OK && i < count; i++)
        status = add_given_path(&walk, paths[i]);
    string_list_free(&walk.pending);
    return status == RK_OK ? drop_repeats(files, error) : status;
}

void files_free(file_list *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->at[i].path);
    vec_free(files);
}
