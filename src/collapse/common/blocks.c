#include "collapse/common/blocks.h"

#include "util/workers.h"

#include <pthread.h>

/* Commits run one at a time, so beyond this more workers only wait, and cost memory. */
enum { MOST_USEFUL_THREADS = 8 };

/* An input shorter than this is read before a thread could start. */
enum { SMALLEST_SHARED_INPUT = 256 * 1024 };

struct pipeline {
    struct reading *reading;
    const struct block_format *format;
    void *shared;

    pthread_mutex_t input_lock;
    uint64_t blocks_taken;
    bool is_drained;

    pthread_mutex_t turn_lock;
    pthread_cond_t turn_passed;
    uint64_t turn;
    rk_status status; /* Only the worker whose turn it is may use it. */
};

struct block {
    struct buffer text;
    uint64_t number;
    uint64_t lines;
    rk_error error;
};

/* A block that could not be read is taken too, so that its error is reported in its turn. */
static bool take_block(struct pipeline *pipeline, struct block *block)
{
    pthread_mutex_lock(&pipeline->input_lock);
    bool is_taken = !pipeline->is_drained;
    if (is_taken) {
        const struct block_format *format = pipeline->format;
        block->error.status = format->take
                                  ? format->take(pipeline->shared, &block->text, &block->error)
                                  : text_next_block(&pipeline->reading->text, format->whole_records,
                                                    &block->text, &block->error);
        block->number = pipeline->blocks_taken++;
        pipeline->is_drained = block->error.status != RK_OK || !block->text.size;
    }
    pthread_mutex_unlock(&pipeline->input_lock);
    return is_taken;
}

static void stop_taking(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->input_lock);
    pipeline->is_drained = true;
    pthread_mutex_unlock(&pipeline->input_lock);
}

static void wait_for_turn(struct pipeline *pipeline, uint64_t number)
{
    pthread_mutex_lock(&pipeline->turn_lock);
    while (pipeline->turn != number)
        pthread_cond_wait(&pipeline->turn_passed, &pipeline->turn_lock);
    pthread_mutex_unlock(&pipeline->turn_lock);
}

static void pass_turn(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->turn_lock);
    pipeline->turn++;
    pthread_cond_broadcast(&pipeline->turn_passed);
    pthread_mutex_unlock(&pipeline->turn_lock);
}

static rk_status commit_block(struct pipeline *pipeline, void *worker, const struct block *block)
{
    struct reading *reading = pipeline->reading;
    if (!worker)
        return fail_memory(reading->error);
    if (block->error.status != RK_OK && pipeline->format->take)
        return fail_with(reading->error, block->error.status, "%s", block->error.message);
    if (block->error.status != RK_OK)
        return fail_with(reading->error, block->error.status, "after line %ju: %s",
                         (uintmax_t)reading->line, block->error.message);
    TRY(pipeline->format->commit(worker, pipeline->shared));
    reading->line += block->lines;
    return profile_check(reading->profile, reading->error);
}

static void work(void *context)
{
    struct pipeline *pipeline = context;
    const struct block_format *format = pipeline->format;
    void *worker = calloc(1, format->worker_size);
    struct block block = {0};
    while (take_block(pipeline, &block)) {
        if (worker && block.error.status == RK_OK)
            block.lines = format->parse(worker, pipeline->shared, buffer_span(&block.text));
        wait_for_turn(pipeline, block.number);
        if (pipeline->status == RK_OK)
            pipeline->status = commit_block(pipeline, worker, &block);
        if (pipeline->status != RK_OK)
            stop_taking(pipeline);
        pass_turn(pipeline);
    }
    if (worker)
        format->release(worker);
    free(worker);
    buffer_free(&block.text);
}

rk_status read_blocks(struct reading *reading, const struct block_format *format, void *shared,
                      int threads)
{
    struct span start = {0};
    TRY(input_peek(reading->input, SMALLEST_SHARED_INPUT, &start, reading->error));
    if (start.size < SMALLEST_SHARED_INPUT)
        threads = 1;
    else if (threads <= 0)
        threads = MIN(core_count(), MOST_USEFUL_THREADS);

    struct pipeline pipeline = {
        .reading = reading,
        .format = format,
        .shared = shared,
        .input_lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
    };
    run_workers(threads, work, &pipeline);
    pthread_cond_destroy(&pipeline.turn_passed);
    pthread_mutex_destroy(&pipeline.turn_lock);
    pthread_mutex_destroy(&pipeline.input_lock);
    return pipeline.status;
}
