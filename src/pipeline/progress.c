#include "pipeline/progress.h"

#include "util/vec.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 24 };

#define FIRST_DELAY 0.4
#define INTERVAL 0.1
#define ERASE_LINE "\r\033[K"

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void progress_init(struct progress *progress, bool is_quiet, uint64_t total)
{
    *progress = (struct progress){.is_enabled = !is_quiet && isatty(STDERR_FILENO),
                                  .next_time = seconds_now() + FIRST_DELAY,
                                  .total = total};
}

void progress_show(struct progress *progress, uint64_t bytes, const char *what)
{
    if (!progress->is_enabled || seconds_now() < progress->next_time)
        return;
    progress->next_time = seconds_now() + INTERVAL;
    progress->is_shown = true;
    if (!progress->total) {
        fprintf(stderr, ERASE_LINE "%s: %ju MiB", what, (uintmax_t)(bytes >> 20));
        return;
    }
    double part = (double)MIN(bytes, progress->total) / (double)progress->total;
    fprintf(stderr, ERASE_LINE "[%-*.*s] %3d%% %s", BAR_WIDTH, (int)(part * BAR_WIDTH),
            "########################", (int)(part * 100), what);
}

void progress_clear(struct progress *progress)
{
    if (progress->is_shown)
        fputs(ERASE_LINE, stderr);
    progress->is_shown = false;
}
