/* Sharing numbered tasks among threads. */
#ifndef GUESS_TASKS_H
#define GUESS_TASKS_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `task` with each number below `count`, on at most that many threads, and returns whether
 * every call returned true. No task may depend on what another one writes. */
bool run_tasks(int threads, size_t count, bool (*task)(void *context, size_t number),
               void *context);

#endif
