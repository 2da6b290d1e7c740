/* The files under some paths, and the entries of the archives among them, one at a time. */
#ifndef BATCH_SOURCES_H
#define BATCH_SOURCES_H

#include "pipeline/settings.h"
#include "util/intern.h"

#include <archive.h>
#include <sys/stat.h>

/* A zeroed one is empty. */
struct item {
    struct buffer name;  /* Unique: a path, and within an archive "PATH/ENTRY". */
    FILE *content;       /* NULL for a small entry of an archive, */
    struct buffer bytes; /* which is here, */
    struct span unread;  /* with this much still to be read. */
    rk_error fault;
    struct buffer notes; /* Lines for the user, once it has been drawn. */
};

void item_close(struct item *item);

/* Reads on in an item without a fault, as an rk_read_fn does, or goes back to its start. */
ptrdiff_t item_read(struct item *item, void *bytes, size_t size);
void item_rewind(struct item *item);

struct sources {
    const struct settings *settings;
    string_list files;
    size_t next_file;
    struct archive *archive; /* The last file, if it is one. */
    size_t entries;
    struct intern names; /* All so far. */
    uint64_t total_bytes;
    uint64_t finished_bytes;
    uint64_t file_bytes; /* The last file's. */
};

/* Finds the files. Either way, release the result with sources_free(). */
rk_status sources_init(struct sources *sources, const struct settings *settings, rk_error *error);
void sources_free(struct sources *sources);

/* Fills an empty item with the next that is in this shard. False when none is left. */
bool sources_next(struct sources *sources, struct item *item);

uint64_t sources_bytes_done(const struct sources *sources);

#endif
