/* The files under some paths: each once, under the plainest spelling of its path. */
#ifndef BATCH_FILES_H
#define BATCH_FILES_H

#include "util/error.h"
#include "util/vec.h"

struct file {
    char *path;
    uint64_t size;
    const char *skipped; /* Why it is only to be listed, or NULL. */
    bool is_link;
};

typedef VEC(struct file) file_list;

/* Leaves out the folder `output`, unless that is NULL. Either way, release the list with
 * files_free(). */
rk_status find_files(file_list *files, char *const *paths, size_t count, const char *output,
                     rk_error *error);
void files_free(file_list *files);

#endif
