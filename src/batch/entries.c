#include "batch/entries.h"

#include "batch/integrity.h"
#include "util/limits.h"
#include "util/unpack.h"

#include <archive_entry.h>

enum { BLOCK_SIZE = 64 * 1024, TAR_BLOCK_SIZE = 512 };

/* A tar is read past blocks of zeros, so that a hole in it, or a second tar after it, hides
 * nothing. */
static struct archive *open_archive(const char *path)
{
    struct archive *archive = unpack_new();
    if (archive && archive_read_support_format_tar(archive) == ARCHIVE_OK &&
        archive_read_support_format_zip(archive) == ARCHIVE_OK &&
        archive_read_set_options(archive, "tar:read_concatenated_archives") == ARCHIVE_OK &&
        archive_read_open_filename(archive, path, BLOCK_SIZE) == ARCHIVE_OK)
        return archive;
    if (archive)
        archive_read_free(archive);
    return NULL;
}

bool is_archive(const char *path)
{
    struct archive *archive = open_archive(path);
    if (!archive)
        return false;
    /* Any file that starts with zeros passes for an empty tar. */
    struct archive_entry *entry = NULL;
    bool has_entry = archive_read_next_header(archive, &entry) != ARCHIVE_EOF;
    archive_read_free(archive);
    return has_entry;
}

void entries_open(struct entries *entries, const char *path, uint64_t file_bytes)
{
    *entries = (struct entries){.path = path, .file_bytes = file_bytes};
    entries->archive = open_archive(path);
    if (!entries->archive) {
        fail_errno(&entries->damage, "cannot open");
        entries->has_ended = true;
        return;
    }
    int filter = archive_filter_code(entries->archive, 0);
    entries->has_ended = filter != ARCHIVE_FILTER_NONE &&
                         check_integrity(path, filter == ARCHIVE_FILTER_GZIP, file_bytes,
                                         &entries->damage) == INTEGRITY_CORRUPT;
}

void entries_close(struct entries *entries)
{
    if (entries->archive)
        archive_read_free(entries->archive);
    intern_free(&entries->names);
    vec_free(&entries->numbers);
    vec_free(&entries->links);
    item_close(&entries->target);
    *entries = (struct entries){0};
}

static bool is_header(int result)
{
    return result == ARCHIVE_OK || result == ARCHIVE_WARN;
}

/* libarchive ends a tar that was cut between two entries as if it were whole. */
static bool lacks_end_marker(struct archive *archive)
{
    return (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
           archive_filter_bytes(archive, 0) - archive_read_header_position(archive) <
               TAR_BLOCK_SIZE;
}

static rk_status check_end(const struct entries *entries, int result, rk_error *damage)
{
    if (is_header(result))
        return fail_with(damage, RK_ERROR_LIMIT, "it has more than the limit of %d entries",
                         LIMIT_ARCHIVE_ENTRIES);
    if (result == ARCHIVE_EOF && !lacks_end_marker(entries->archive))
        return RK_OK;
    return fail_with(damage, RK_ERROR_DATA, "after entry %u: the archive is damaged: %s",
                     entries->count,
                     result == ARCHIVE_EOF ? "it is cut short" : unpack_cause(entries->archive));
}

static int by_target(const void *first, const void *second)
{
    const struct hard_link *a = first;
    const struct hard_link *b = second;
    return a->target != b->target ? COMPARE(a->target, b->target) : COMPARE(a->name, b->name);
}

static void end_first_pass(struct entries *entries, int result)
{
    if (entries->damage.status == RK_OK)
        check_end(entries, result, &entries->damage);
    archive_read_free(entries->archive);
    entries->archive = entries->links.count ? open_archive(entries->path) : NULL;
    entries->count = 0;
    entries->has_ended = true;
    vec_sort(&entries->links, by_target);
}

static uint32_t add_name(struct entries *entries, const char *name)
{
    struct span text = span_of(name ? name : "(unnamed)");
    span_strip_prefix(&text, "./");
    uint32_t id = intern_add(&entries->names, text);
    entries->names.failed |= !vec_extend(&entries->numbers, (size_t)id + 1);
    return id;
}

/* Returns the entry's name, or NULL for a folder, or for a link that has to wait. */
static const char *take_header(struct entries *entries, struct archive_entry *entry)
{
    const char *target_name = archive_entry_hardlink(entry);
    uint32_t name = add_name(entries, archive_entry_pathname(entry));
    uint32_t target = target_name ? add_name(entries, target_name) : 0;
    if (entries->names.failed)
        return NULL;
    /* A link to itself is how tar stores a file that it was given twice. */
    if (target_name && target != name) {
        entries->numbers.at[name] = entries->numbers.at[target];
        entries->names.failed |=
            !vec_push(&entries->links, (struct hard_link){name, entries->numbers.at[target]});
    }
    if (target_name || archive_entry_filetype(entry) == AE_IFDIR)
        return NULL;
    entries->numbers.at[name] = entries->count;
    entries->is_file = archive_entry_filetype(entry) == AE_IFREG;
    return intern_key(&entries->names, name).at;
}

const char *entries_next(struct entries *entries)
{
    while (!entries->has_ended) {
        struct archive_entry *entry = NULL;
        int result = archive_read_next_header(entries->archive, &entry);
        if (entries->names.failed)
            entries->damage.status = fail_memory(&entries->damage);
        if (!is_header(result) || entries->count == LIMIT_ARCHIVE_ENTRIES ||
            entries->names.failed) {
            end_first_pass(entries, result);
            break;
        }
        entries->count++;
        const char *name = take_header(entries, entry);
        if (name)
            return name;
    }
    if (entries->next_link == entries->links.count)
        return NULL;
    return intern_key(&entries->names, entries->links.at[entries->next_link++].name).at;
}

static rk_status read_content(struct entries *entries, struct item *item)
{
    if (!entries->is_file)
        return fail_with(&item->fault, RK_ERROR_NOT_PROFILE,
                         "it is a link or a device, not a file");
    char block[BLOCK_SIZE];
    la_ssize_t count = 0;
    for (uint64_t size = 0; (count = archive_read_data(entries->archive, block, sizeof block)) > 0;
         size += (uint64_t)count) {
        if (size > (uint64_t)LIMIT_ENTRY_GIB << 30)
            return fail_with(&item->fault, RK_ERROR_LIMIT, "it is larger than the limit of %d GiB",
                             LIMIT_ENTRY_GIB);
        TRY(check_expansion(size, entries->file_bytes, &item->fault));
        TRY(item_append(item, (struct span){block, (size_t)count}));
    }
    return count == 0 ? RK_OK
                      : fail_with(&item->fault, RK_ERROR_DATA, "the archive is damaged: %s",
                                  unpack_cause(entries->archive));
}

static rk_status read_target(struct entries *entries, uint32_t number)
{
    struct item *target = &entries->target;
    if (number && number == entries->count)
        return target->fault.status;
    item_close(target);
    struct archive_entry *entry = NULL;
    while (entries->archive && entries->count < number &&
           is_header(archive_read_next_header(entries->archive, &entry)))
        entries->count++;
    if (!entry || entries->count != number)
        return fail_with(&target->fault, RK_ERROR_DATA,
                         "it is a hard link to a file that the archive lacks");
    entries->is_file = archive_entry_filetype(entry) == AE_IFREG;
    return read_content(entries, target);
}

static void read_link(struct entries *entries, struct item *item)
{
    struct item *target = &entries->target;
    if (read_target(entries, entries->links.at[entries->next_link - 1].target) != RK_OK) {
        item->fault = target->fault;
        return;
    }
    char block[BLOCK_SIZE];
    ptrdiff_t count = 0;
    item_rewind(target);
    while (item->fault.status == RK_OK && (count = item_read(target, block, sizeof block)) > 0)
        item_append(item, (struct span){block, (size_t)count});
    if (count < 0)
        fail_errno(&item->fault, "cannot read its temporary file");
}

void entries_read(struct entries *entries, struct item *item)
{
    if (entries->has_ended)
        read_link(entries, item);
    else
        read_content(entries, item);
}

uint64_t entries_bytes_done(const struct entries *entries)
{
    if (entries->has_ended)
        return entries->file_bytes;
    return entries->archive ? (uint64_t)archive_filter_bytes(entries->archive, -1) : 0;
}
