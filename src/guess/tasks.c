#include "guess/tasks.h"

#include "util/vec.h"
#include "util/workers.h"

#include <stdatomic.h>

struct tasks {
    bool (*task)(void *context, size_t number);
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool has_failed;
};

static void take_tasks(void *context)
{
    struct tasks *tasks = context;
    for (size_t number; (number = tasks->next++) < tasks->count;)
        if (!tasks->task(tasks->context, number))
            tasks->has_failed = true;
}

bool run_tasks(int threads, size_t count, bool (*task)(void *context, size_t number), void *context)
{
    struct tasks tasks = {.task = task, .context = context, .count = count};
    run_workers((int)MIN((size_t)threads, count), take_tasks, &tasks);
    return !tasks.has_failed;
}
