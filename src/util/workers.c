#include "util/workers.h"

#include "util/vec.h"

#include <pthread.h>
#include <unistd.h>

struct job {
    void (*work)(void *context);
    void *context;
};

int core_count(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? (int)MIN(cores, MOST_WORKERS) : 1;
}

static void *run_job(void *argument)
{
    const struct job *job = argument;
    job->work(job->context);
    return NULL;
}

void run_workers(int count, void (*work)(void *context), void *context)
{
    struct job job = {work, context};
    pthread_t threads[MOST_WORKERS];
    int started = 0;
    while (started < MIN(count, MOST_WORKERS) - 1 &&
           pthread_create(&threads[started], NULL, run_job, &job) == 0)
        started++;
    work(context);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
