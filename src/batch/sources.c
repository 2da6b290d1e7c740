#include "batch/sources.h"

#include "batch/site.h"
#include "util/limits.h"
#include "util/unpack.h"

#include <archive_entry.h>

/* A larger entry goes through a temporary file, so that memory stays bounded. */
enum { LARGEST_ENTRY_IN_MEMORY = 32 * 1024 * 1024, BLOCK_SIZE = 256 * 1024 };

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static rk_status add_folder(string_list *pending, const char *path, rk_error *error)
{
    string_list names = {0};
    struct buffer child = {0};
    rk_status status = list_folder(path, &names, error);
    for (size_t i = names.count; status == RK_OK && i-- > 0;) {
        buffer_clear(&child);
        if (strcmp(path, ".") != 0)
            buffer_printf(&child, "%s%s", path, span_ends(span_of(path), "/") ? "" : "/");
        buffer_add_text(&child, names.at[i]);
        status = child.failed ? fail_memory(error)
                              : string_list_add(pending, buffer_span(&child), error);
    }
    buffer_free(&child);
    string_list_free(&names);
    return status;
}

/* Within a folder, links to folders are not followed, and the output is not an input. What cannot
 * be read is listed as a file, to fail in its turn. */
static rk_status add_path(struct sources *sources, string_list *pending, const char *path,
                          bool is_given, rk_error *error)
{
    struct stat about = {0};
    struct stat other;
    bool exists = stat(path, &about) == 0;
    if (!exists && is_given)
        return fail_errno(error, path);
    if (S_ISDIR(about.st_mode)) {
        if (stat(sources->settings->output, &other) == 0 && is_same_file(&about, &other))
            return is_given ? fail_with(error, RK_ERROR_ARGUMENT, "%s: it is also the output", path)
                            : RK_OK;
        if (!is_given && lstat(path, &other) == 0 && S_ISLNK(other.st_mode))
            return RK_OK;
        rk_status status = add_folder(pending, path, error);
        if (status != RK_ERROR_IO)
            return status;
    } else if (exists && !S_ISREG(about.st_mode)) {
        return is_given
                   ? fail_with(error, RK_ERROR_ARGUMENT, "%s: it is not a file or a folder", path)
                   : RK_OK;
    }
    sources->total_bytes += (uint64_t)about.st_size;
    return string_list_add(&sources->files, span_of(path), error);
}

rk_status sources_init(struct sources *sources, const struct settings *settings, rk_error *error)
{
    *sources = (struct sources){.settings = settings};
    string_list pending = {0};
    rk_status status = RK_OK;
    for (size_t i = 0; status == RK_OK && i < settings->inputs.count; i++) {
        status = add_path(sources, &pending, settings->inputs.at[i], true, error);
        while (status == RK_OK && pending.count) {
            char *path = pending.at[--pending.count];
            status = add_path(sources, &pending, path, false, error);
            free(path);
        }
    }
    string_list_free(&pending);
    return status;
}

static void close_archive(struct sources *sources)
{
    if (sources->archive)
        archive_read_free(sources->archive);
    sources->archive = NULL;
}

void sources_free(struct sources *sources)
{
    close_archive(sources);
    string_list_free(&sources->files);
    intern_free(&sources->names);
}

void item_close(struct item *item)
{
    if (item->content)
        fclose(item->content);
    buffer_free(&item->name);
    buffer_free(&item->bytes);
    buffer_free(&item->notes);
    *item = (struct item){0};
}

ptrdiff_t item_read(struct item *item, void *bytes, size_t size)
{
    if (!item->content)
        return read_from_span(&item->unread, bytes, size);
    size_t count = fread(bytes, 1, size, item->content);
    return ferror(item->content) ? -1 : (ptrdiff_t)count;
}

void item_rewind(struct item *item)
{
    if (item->content)
        rewind(item->content);
    item->unread = buffer_span(&item->bytes);
}

/* Gives the item its name, with a number if that is taken, and says whether it is in this shard. */
static bool claim(struct sources *sources, struct item *item, const char *entry)
{
    buffer_clear(&item->name);
    buffer_printf(&item->name, "%s%s%s", sources->files.at[sources->next_file - 1],
                  entry ? "/" : "", entry ? entry : "");
    if (intern_find(&sources->names, buffer_span(&item->name)))
        buffer_printf(&item->name, " (%zu)", intern_count(&sources->names));
    while (!item->name.failed && intern_find(&sources->names, buffer_span(&item->name)))
        buffer_add_char(&item->name, '+');
    if (!intern_add(&sources->names, buffer_span(&item->name)) || item->name.failed)
        item->fault.status = fail_memory(&item->fault);
    const struct settings *settings = sources->settings;
    uint32_t hash = hash_bytes(item->name.at, item->name.size);
    return !settings->shard_count ||
           hash % (uint32_t)settings->shard_count + 1 == (uint32_t)settings->shard;
}

static rk_status check_entry_size(const struct sources *sources, uint64_t size, rk_error *error)
{
    if (size > (uint64_t)LIMIT_ENTRY_GIB << 30)
        return fail_with(error, RK_ERROR_LIMIT, "it is larger than the limit of %d GiB",
                         LIMIT_ENTRY_GIB);
    if (size > MIB(LIMIT_EXPANSION_FREE_MIB) && size / LIMIT_EXPANSION >= sources->file_bytes)
        return fail_with(error, RK_ERROR_LIMIT,
                         "it expands past the limit of %d times its archive's size",
                         LIMIT_EXPANSION);
    return RK_OK;
}

static rk_status spill(struct item *item)
{
    if (!item->content)
        item->content = tmpfile();
    if (!item->content ||
        fwrite(item->bytes.at, 1, item->bytes.size, item->content) < item->bytes.size)
        return fail_errno(&item->fault, "cannot write a temporary file");
    buffer_clear(&item->bytes);
    return RK_OK;
}

static rk_status read_entry(struct sources *sources, struct item *item)
{
    struct buffer *bytes = &item->bytes;
    uint64_t size = 0;
    for (la_ssize_t count = 1; count > 0; size += (uint64_t)count) {
        TRY(check_entry_size(sources, size, &item->fault));
        if (bytes->size > LARGEST_ENTRY_IN_MEMORY)
            TRY(spill(item));
        if (!buffer_reserve(bytes, BLOCK_SIZE))
            return fail_memory(&item->fault);
        count = archive_read_data(sources->archive, bytes->at + bytes->size, BLOCK_SIZE);
        if (count < 0)
            return fail_with(&item->fault, RK_ERROR_DATA, "the archive is damaged: %s",
                             unpack_cause(sources->archive));
        bytes->size += (size_t)count;
    }
    if (!item->content) {
        item_rewind(item);
        return RK_OK;
    }
    TRY(spill(item));
    return fseek(item->content, 0, SEEK_SET) == 0
               ? RK_OK
               : fail_errno(&item->fault, "cannot write a temporary file");
}

/* An archive that cannot be read to its end is an item itself, with that fault. */
static bool give_up_archive(struct sources *sources, struct item *item)
{
    bool is_ours = claim(sources, item, NULL);
    if (sources->entries > LIMIT_ARCHIVE_ENTRIES)
        error_set(&item->fault, RK_ERROR_LIMIT, "it has more than the limit of %d entries",
                  LIMIT_ARCHIVE_ENTRIES);
    else
        error_set(&item->fault, RK_ERROR_DATA, "after entry %zu: the archive is damaged: %s",
                  sources->entries - 1, unpack_cause(sources->archive));
    close_archive(sources);
    return is_ours;
}

static bool next_entry(struct sources *sources, struct item *item)
{
    struct archive_entry *entry = NULL;
    int result = archive_read_next_header(sources->archive, &entry);
    if (result == ARCHIVE_EOF) {
        close_archive(sources);
        return false;
    }
    if (++sources->entries > LIMIT_ARCHIVE_ENTRIES ||
        (result != ARCHIVE_OK && result != ARCHIVE_WARN))
        return give_up_archive(sources, item);
    const char *name = archive_entry_pathname(entry);
    name = name ? name + (span_starts(span_of(name), "./") ? 2 : 0) : "(unnamed)";
    if (archive_entry_filetype(entry) == AE_IFDIR || !claim(sources, item, name))
        return false;
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
        error_set(&item->fault, RK_ERROR_NOT_PROFILE, "it is a link or a device, not a file");
    if (item->fault.status == RK_OK)
        read_entry(sources, item);
    return true;
}

static bool open_archive(struct sources *sources, const char *path)
{
    sources->archive = unpack_new();
    sources->entries = 0;
    if (sources->archive && archive_read_support_format_tar(sources->archive) == ARCHIVE_OK &&
        archive_read_support_format_zip(sources->archive) == ARCHIVE_OK &&
        archive_read_open_filename(sources->archive, path, BLOCK_SIZE) == ARCHIVE_OK)
        return true;
    close_archive(sources);
    return false;
}

static bool next_file(struct sources *sources, struct item *item)
{
    const char *path = sources->files.at[sources->next_file++];
    struct stat about = {0};
    stat(path, &about);
    sources->finished_bytes += sources->file_bytes;
    sources->file_bytes = (uint64_t)about.st_size;
    if (open_archive(sources, path) || !claim(sources, item, NULL))
        return false;
    item->content = fopen(path, "rb");
    if (!item->content)
        fail_errno(&item->fault, "cannot open");
    return true;
}

bool sources_next(struct sources *sources, struct item *item)
{
    while (sources->archive || sources->next_file < sources->files.count) {
        item->fault.status = RK_OK;
        if (sources->archive ? next_entry(sources, item) : next_file(sources, item))
            return true;
    }
    return false;
}

uint64_t sources_bytes_done(const struct sources *sources)
{
    return sources->finished_bytes +
           (sources->archive ? (uint64_t)archive_filter_bytes(sources->archive, -1) : 0);
}
