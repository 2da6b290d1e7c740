/* Running one function on several threads. */
#ifndef UTIL_WORKERS_H
#define UTIL_WORKERS_H

enum { MOST_WORKERS = 256 };

/* How many cores are online. */
int core_count(void);

/* Calls `work` on up to `count` threads, the caller's among them, and waits for all. Fewer run if
 * the system refuses more, so each must take tasks until none are left. */
void run_workers(int count, void (*work)(void *context), void *context);

#endif
