/* Hands the items to workers, and tells the user how it goes. */
#include "batch/batch.h"

#include "batch/gallery.h"
#include "batch/process.h"
#include "batch/shards.h"
#include "pipeline/output.h"
#include "pipeline/progress.h"
#include "util/workers.h"

#include <libxml/parser.h>
#include <locale.h>
#include <pthread.h>

struct batch {
    struct site site;

    pthread_mutex_t sources_lock;
    struct sources sources;

    pthread_mutex_t results_lock;
    string_list stems;
    size_t results[RESULT_COUNT];
    struct progress progress;
    rk_error error; /* The first, which stops all workers. */
};

static bool is_stopped(struct batch *batch)
{
    pthread_mutex_lock(&batch->results_lock);
    bool has_error = batch->error.status != RK_OK;
    pthread_mutex_unlock(&batch->results_lock);
    return has_error;
}

static bool take_item(struct batch *batch, struct item *item, uint64_t *bytes_done)
{
    pthread_mutex_lock(&batch->sources_lock);
    bool is_taken = sources_next(&batch->sources, item);
    *bytes_done = sources_bytes_done(&batch->sources);
    pthread_mutex_unlock(&batch->sources_lock);
    return is_taken;
}

/* A terminal gets a bar, and lines only for failures and notes. A log gets a line for each item. */
static void announce(struct batch *batch, struct item *item, enum result result,
                     uint64_t bytes_done)
{
    static const char *const verbs[] = {"drawn", "unchanged", "not a profile", "FAILED"};
    const struct settings *settings = batch->site.settings;
    rk_error line;
    if (result == RESULT_FAILED || (!settings->is_quiet && !batch->progress.is_enabled)) {
        error_set(&line, RK_OK, "%s: %s%s%s", buffer_text(&item->name), verbs[result],
                  result == RESULT_FAILED ? ": " : "",
                  result == RESULT_FAILED ? item->fault.message : "");
        progress_clear(&batch->progress);
        fprintf(stderr, "rekindle: %s\n", line.message);
    }
    for (struct span notes = buffer_span(&item->notes); notes.size && !settings->is_quiet;) {
        struct span note = span_take(&notes, '\n');
        error_set(&line, RK_OK, "%s: %.*s", buffer_text(&item->name), (int)note.size, note.at);
        progress_clear(&batch->progress);
        print_note(settings, line.message);
    }
    error_set(&line, RK_OK, "%zu files", batch->stems.count);
    progress_show(&batch->progress, bytes_done, line.message);
}

static void work(void *context)
{
    struct batch *batch = context;
    struct item item = {0};
    struct buffer stem = {0};
    for (uint64_t bytes_done; !is_stopped(batch) && take_item(batch, &item, &bytes_done);) {
        rk_error error;
        enum result result = RESULT_FAILED;
        buffer_clear(&stem);
        add_stem(&stem, buffer_span(&item.name));
        rk_status status =
            stem.failed ? fail_memory(&error)
                        : process_item(&batch->site, &item, buffer_text(&stem), &result, &error);
        pthread_mutex_lock(&batch->results_lock);
        if (status == RK_OK)
            status = string_list_add(&batch->stems, buffer_span(&stem), &error);
        if (status == RK_OK) {
            batch->results[result]++;
            announce(batch, &item, result, bytes_done);
        } else if (batch->error.status == RK_OK) {
            batch->error = error;
        }
        pthread_mutex_unlock(&batch->results_lock);
        item_close(&item);
    }
    item_close(&item);
    buffer_free(&stem);
}

static rk_status draw_items(struct batch *batch, rk_error *error)
{
    const struct settings *settings = batch->site.settings;
    struct source_options options = {settings->inputs.at, settings->inputs.count, settings->output,
                                     settings->shard, settings->shard_count};
    TRY(sources_init(&batch->sources, &options, error));
    progress_init(&batch->progress, settings->is_quiet, batch->sources.total_bytes);
    /* Held on every thread, so that a worker sees an interrupt and removes its partial file. */
    sigset_t signals;
    hold_interrupts(&signals);
    run_workers(settings->collapse.threads ? settings->collapse.threads : core_count(), work,
                batch);
    progress_clear(&batch->progress);
    release_interrupts(&signals);
    if (batch->error.status != RK_OK)
        return fail_with(error, batch->error.status, "%s", batch->error.message);

    rk_error line;
    error_set(&line, RK_OK, "%zu drawn, %zu unchanged, %zu failed, %zu not profiles",
              batch->results[RESULT_DRAWN], batch->results[RESULT_UNCHANGED],
              batch->results[RESULT_FAILED], batch->results[RESULT_IGNORED]);
    print_note(settings, line.message);
    return RK_OK;
}

static rk_status run(struct batch *batch, const struct settings *settings, size_t *failures,
                     rk_error *error)
{
    if (is_standard_stream(settings->output))
        return fail_with(error, RK_ERROR_ARGUMENT, "batch needs -o DIR");
    if (settings->joins ? settings->inputs.count || settings->shard_count : !settings->inputs.count)
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "batch needs either paths to read, or --join alone");
    TRY(check_folder_is_ours(settings->output, error));
    TRY(site_init(&batch->site, settings, error));
    /* Shards may share the folder, so only a run that has it alone cleans up. */
    if (!settings->shard_count)
        site_sweep(&batch->site);
    TRY(settings->joins ? gather_shards(&batch->site, &batch->stems, error)
                        : draw_items(batch, error));
    *failures = batch->results[RESULT_FAILED];
    if (settings->shard_count)
        return leave_shard_list(&batch->site, &batch->stems, error);
    if (batch->stems.count == batch->results[RESULT_IGNORED])
        return fail_with(error, RK_ERROR_EMPTY, "no profiles were found");
    return publish_gallery(&batch->site, &batch->stems, failures, error);
}

rk_status run_batch(struct settings *settings, bool *falls_short, rk_error *error)
{
    /* libarchive gives the names of entries in the locale's encoding, and libxml2 must be set up
     * before threads share it. */
    setlocale(LC_CTYPE, "C.UTF-8");
    xmlInitParser();
    struct batch batch = {.sources_lock = PTHREAD_MUTEX_INITIALIZER,
                          .results_lock = PTHREAD_MUTEX_INITIALIZER};
    size_t failures = 0;
    rk_status status = run(&batch, settings, &failures, error);
    *falls_short = failures > 0;
    string_list_free(&batch.stems);
    sources_free(&batch.sources);
    site_free(&batch.site);
    return status;
}
