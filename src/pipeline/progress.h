/* A line on the terminal that shows how far long work has come. */
#ifndef PIPELINE_PROGRESS_H
#define PIPELINE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

struct progress {
    bool is_enabled; /* Standard error is a terminal, and the user has not asked for quiet. */
    bool is_shown;
    double next_time; /* Short work ends before this, and shows nothing. */
    uint64_t total;   /* In bytes, or 0 if that is not known. */
};

void progress_init(struct progress *progress, bool is_quiet, uint64_t total);

/* May be called as often as is handy. */
void progress_show(struct progress *progress, uint64_t bytes, const char *what);

/* Erases the line, so that another can be printed. */
void progress_clear(struct progress *progress);

#endif
