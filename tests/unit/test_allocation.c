/* Fails each allocation of our own in turn. The sanitizers find any leak. */
#include "starve.h"
#include "support.h"

#include "util/error.h"

struct job {
    struct span input;
    bool is_chart;
    FILE *out;
    rk_profile *profile;
    rk_profile *other;
    rk_tree *tree;
    rk_picture *picture;
    rk_report *report;
    rk_attributes *attributes;
    rk_color_map *colors;
};

typedef rk_status job_fn(struct job *job, rk_error *error);

/* Whether its allocation failed or not, a run that succeeds must write what a clean one does. */
static void fail_each_allocation(job_fn *run, struct span input, bool is_chart)
{
    struct buffer clean = {0};
    for (size_t nth = 0, unused = 0; !unused; nth++) {
        struct buffer written = {0};
        struct job job = {input, is_chart, .out = open_memstream(&written.at, &written.size)};
        rk_error error = {0};
        allocations_until_failure = nth;
        rk_status status = run(&job, &error);
        unused = allocations_until_failure;
        allocations_until_failure = 0;
        fclose(job.out);
        if (nth == 0)
            buffer_add(&clean, buffer_span(&written));
        if (status == RK_OK ? !span_equal(buffer_span(&clean), buffer_span(&written))
                            : nth == 0 || status != RK_ERROR_MEMORY)
            fail_msg("allocation %zu of '%.*s': '%s'", nth, SPAN_QUOTE(input), error.message);
        rk_profile_free(job.profile);
        rk_profile_free(job.other);
        rk_tree_free(job.tree);
        rk_picture_free(job.picture);
        rk_report_free(job.report);
        rk_attributes_free(job.attributes);
        rk_color_map_free(job.colors);
        buffer_free(&written);
    }
    buffer_free(&clean);
}

static rk_status read_into(rk_profile **profile, const struct job *job, rk_error *error)
{
    return rk_collapse_memory(profile, job->input.at, job->input.size, "input",
                              READ_WITH(.keep_order = job->is_chart, .keep_call_sites = true),
                              error);
}

static rk_status convert(struct job *job, rk_error *error)
{
    TRY(read_into(&job->profile, job, error));
    TRY(rk_export(job->profile, job->out, NULL, error));
    return rk_export(job->profile, job->out, EXPORT_WITH(.format = RK_EXPORT_PPROF), error);
}

static rk_status render(struct job *job, rk_error *error)
{
    const struct span links = SPAN("c\thref=c.html\tg_extra=a='1'\n");
    rk_guess_options guess = rk_guess_options_default();
    guess.report = job->out;
    TRY(read_into(&job->profile, job, error));
    TRY(read_into(&job->other, job, error));
    TRY((job->is_chart ? rk_profile_merge : rk_profile_compare)(job->profile, job->other, error));
    TRY(rk_guess(job->profile, &guess, error));
    TRY(rk_filter(job->profile,
                  FILTER_WITH(.hide = LIST("^d$"), .rename = LIST("e=E"), .label_roots = LIST("k"),
                              .merge_calls = true),
                  error));
    TRY(rk_report_build(&job->report, job->profile, NULL, error));
    TRY(rk_report_write(job->report, RK_REPORT_MARKDOWN, job->out, error));
    TRY(rk_report_write(job->report, RK_REPORT_JSON, job->out, error));
    TRY(rk_attributes_parse(&job->attributes, links.at, links.size, "links", error));
    TRY(rk_color_map_parse(&job->colors, "", 0, "colors", error));
    TRY(rk_tree_build(&job->tree, job->profile, NULL, error));
    TRY(rk_layout(
        &job->picture, job->tree,
        LAYOUT_WITH(.embed = job->profile, .attributes = job->attributes, .color_map = job->colors),
        error));
    TRY(rk_color_map_write(job->colors, job->out, error));
    return rk_render(job->picture, job->out,
                     &(rk_render_options){.version = 1, .format = RK_IMAGE_SVGZ}, error);
}

static rk_status build_by_hand(struct job *job, rk_error *error)
{
    rk_node caller = RK_ROOT;
    TRY(rk_tree_new(&job->tree, "samples", error));
    TRY(rk_tree_merge(&caller, job->tree, RK_ROOT, "main", 5, error));
    TRY(rk_tree_append(NULL, job->tree, caller, "bake", 1, 2, error));
    TRY(rk_layout(&job->picture, job->tree, NULL, error));
    return rk_render(job->picture, job->out, NULL, error);
}

static void convert_failing(struct span bytes, const void *context)
{
    (void)context;
    fail_each_allocation(convert, bytes, false);
}

TEST(every_reader_and_writer)
{
    for (size_t i = 0; rk_format_name(i); i++) {
        char folder[64];
        snprintf(folder, sizeof folder, "golden/formats/%s", rk_format_name(i));
        for_each_file(folder, convert_failing, NULL);
    }
    fail_each_allocation(convert, SPAN("a;b 1 2\na;b 1 2\na 0 0\n"), true);
}

TEST(every_stage)
{
    struct span cut = SPAN("a;b;c;d;e 3\n[truncated];b;c;d;e;f 2\n[truncated];x;y 1\n");
    fail_each_allocation(render, cut, false);
    fail_each_allocation(render, cut, true);
    fail_each_allocation(build_by_hand, SPAN(""), false);
}

static rk_status build_and_select(struct job *job, rk_error *error)
{
    rk_builder *builder = NULL;
    TRY(rk_builder_new(
        &builder, "input",
        READ_WITH(.keep_order = job->is_chart, .keep_times = true, .keep_evidence = true), error));
    rk_builder_add_sample_type(builder, "time", "microseconds", 0);
    for (int i = 0; i < 4; i++) {
        rk_builder_push_frame(builder, "main", "a.c", 1, NULL, 0);
        rk_builder_set_addresses(builder, 16, 32);
        rk_builder_push_frame(builder, i % 2 ? "main" : "bake", "a.c", 2, NULL, 0);
        rk_builder_add_label(builder, "k", "v");
        rk_builder_set_thread(builder, "oven", 1, i % 2);
        rk_builder_set_time(builder, 1000 * i, 1000);
        rk_builder_add_sample(builder, (int64_t[]){1}, 1, NULL);
    }
    TRY(rk_builder_finish(&job->profile, builder, error));
    TRY(rk_filter(job->profile,
                  FILTER_WITH(.time = "10%..", .threads = LIST("oven"), .by_file = true,
                              .fold_cycles = true, .short_names = true),
                  error));
    TRY(rk_export(job->profile, job->out, EXPORT_WITH(.format = RK_EXPORT_PPROF), error));
    return rk_export(job->profile, job->out, NULL, error);
}

TEST(the_builder_and_selections)
{
    fail_each_allocation(build_and_select, SPAN(""), false);
    fail_each_allocation(build_and_select, SPAN(""), true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reader_and_writer),
        cmocka_unit_test(every_stage),
        cmocka_unit_test(the_builder_and_selections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
