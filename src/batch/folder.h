/* What a gallery's folder holds, and how those files are told from a user's. */
#ifndef BATCH_FOLDER_H
#define BATCH_FOLDER_H

#include "pipeline/settings.h"

#define GRAPHS_FOLDER "graphs"
#define RECORDS_FOLDER "records"
#define SHARDS_FOLDER "shards"
#define INDEX_FILE "index.html"
#define MANIFEST_FILE "manifest.json"
#define TRENDS_FILE "trends.html"
#define FUNCTIONS_FILE "functions.csv"
#define THUMBNAIL_ENDING "thumb.png"

/* How those files start, in every release. */
#define PAGE_START                                                                                 \
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"                      \
    "<meta name=\"viewport\" content=\"width=device-width\">\n"                                    \
    "<link rel=\"icon\" href=\"data:,\">\n"
#define MANIFEST_START "{\"version\":1,\"merged\":[\n"
#define FUNCTIONS_START "profile,series,time,function,own,total,"

/* Adds the names in a folder to an empty list, sorted. */
rk_status list_folder(const char *path, string_list *names, rk_error *error);

/* A name for an item's files: safe anywhere, and the same in every run. */
void add_stem(struct buffer *stem, struct span name);
bool is_stem(struct span text);

/* Whether a path is that of a picture, a record or a shard's list in some gallery. */
bool is_gallery_file(struct span path);

/* Whether a file that starts so is one of the four at the top of some gallery. */
bool is_gallery_page(struct span path, struct span head);

/* Fails if writing a gallery into the folder would replace a file that is not one of ours. */
rk_status check_folder_is_ours(const char *folder, rk_error *error);

#endif
