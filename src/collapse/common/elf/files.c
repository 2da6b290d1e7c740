#include "collapse/common/elf/files.h"

#include "util/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { READ_SIZE = 256 * 1024 };

int open_regular_file(const char *path, struct stat *about)
{
    if (stat(path, about) != 0 || !S_ISREG(about->st_mode))
        return -1;
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

bool read_regular_file(const char *path, struct buffer *content)
{
    struct stat about;
    buffer_clear(content);
    int file = open_regular_file(path, &about);
    if (file < 0)
        return false;
    /* The files of /proc claim to be empty, so the size is no guide. */
    ssize_t count = -1;
    while (content->size < MIB(LIMIT_WHOLE_INPUT_MIB) && buffer_reserve(content, READ_SIZE)) {
        count = read(file, content->at + content->size, READ_SIZE);
        if (count > 0)
            content->size += (size_t)count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    close(file);
    return count == 0;
}

void buffer_add_build_id_path(struct buffer *path, struct span build_id)
{
    buffer_add_text(path, ".build-id/");
    for (size_t i = 0; i < build_id.size; i++)
        buffer_printf(path, i ? "%02x" : "%02x/", (unsigned char)build_id.at[i]);
}

void set_cache_path(struct buffer *path, const char *root, struct span build_id, const char *name)
{
    const char *chosen = root ? NULL : getenv("PERF_BUILDID_DIR");
    const char *home = root ? root : getenv("HOME");
    buffer_clear(path);
    if (chosen)
        buffer_printf(path, "%s/", chosen);
    else
        buffer_printf(path, "%s/.debug/", home ? home : ".");
    buffer_add_build_id_path(path, build_id);
    if (*name)
        buffer_printf(path, "/%s", name);
}
