#include "cli/commands.h"

#include "pipeline/output.h"
#include "pipeline/pipeline.h"
#include "pipeline/targets.h"

#include <unistd.h>

struct run {
    struct settings *settings;
    const struct target *target;
    struct style style;
    rk_profile *profile;
    rk_report *report;
    rk_error *error;
};

static bool wants_report(const struct settings *settings)
{
    return settings->command == TOP || settings->report_format != UNSET ||
           settings->report.gate > 0 || settings->report.watch;
}

static rk_status plan_output(struct run *run)
{
    struct settings *settings = run->settings;
    unsigned kinds = settings->command == RENDER    ? TARGET_IMAGE
                     : settings->command == CONVERT ? TARGET_PROFILE
                                                    : TARGET_IMAGE | TARGET_PROFILE | TARGET_REPORT;
    bool is_printed = is_standard_stream(settings->output);
    if (settings->command == TOP || (wants_report(settings) && is_printed && !settings->to))
        kinds = TARGET_REPORT;
    TRY(choose_target(&run->target, settings, kinds, run->error));
    if (wants_report(settings) && is_printed && run->target->kind != TARGET_REPORT)
        return fail_with(run->error, RK_ERROR_ARGUMENT,
                         "the report goes to standard output, so the %s needs -o FILE",
                         run->target->name);

    bool is_pprof = run->target->kind == TARGET_PROFILE && run->target->format == RK_EXPORT_PPROF;
    bool is_image = run->target->kind == TARGET_IMAGE;
    if (is_printed && (is_pprof || is_image) && !settings->layout.classic && isatty(STDOUT_FILENO))
        return fail_with(run->error, RK_ERROR_ARGUMENT,
                         "%s is not for a terminal; give -o FILE, or redirect the output",
                         run->target->name);
    settings->collapse.keep_call_sites |= is_pprof;
    return is_image ? style_init(&run->style, settings, run->error) : RK_OK;
}

static rk_status read_side(rk_profile **side, const struct run *run, size_t index)
{
    static const char nothing[] = "nothing 0";
    const struct settings *settings = run->settings;
    rk_status status = read_profiles(side, settings, &settings->inputs.at[index], 1, run->error);
    if (status != RK_ERROR_EMPTY || !settings->accepts_empty_input)
        return status;
    print_note(settings, run->error->message);
    return rk_collapse_memory(side, nothing, sizeof nothing - 1, "", NULL, run->error);
}

static rk_status read_both_sides(struct run *run)
{
    const struct settings *settings = run->settings;
    char *const *paths = settings->inputs.at;
    if (settings->inputs.count != 2)
        return fail_with(run->error, RK_ERROR_ARGUMENT,
                         "two profiles are needed: BEFORE and AFTER");
    rk_profile *before = NULL;
    rk_status status = read_side(&before, run, 0);
    if (status == RK_OK)
        status = read_side(&run->profile, run, 1);
    if (status == RK_OK)
        status = error_locate(run->error, rk_profile_compare(run->profile, before, run->error),
                              paths[1]);
    rk_profile_free(before);
    return status;
}

static rk_status prepare_profile(struct run *run)
{
    const struct settings *settings = run->settings;
    if (settings->command == DIFF)
        TRY(read_both_sides(run));
    else
        TRY(read_profiles(&run->profile, settings, settings->inputs.at, settings->inputs.count,
                          run->error));
    rk_status status = refine_profile(run->profile, settings, run->error);
    for (size_t i = 0; status != RK_ERROR_MEMORY && rk_profile_note(run->profile, i); i++)
        print_note(settings, rk_profile_note(run->profile, i));
    return status;
}

static rk_status write_picture(const struct run *run)
{
    const struct settings *settings = run->settings;
    rk_layout_options layout = settings->layout;
    layout.embed = settings->embeds && target_can_embed(run->target) ? run->profile : NULL;
    rk_render_options render = settings->render;
    render.format = (rk_image_format)run->target->format;
    rk_picture *picture = NULL;
    rk_status status =
        draw_profile(&picture, run->profile, settings, &run->style, layout, run->error);
    if (status == RK_OK)
        status = write_image(settings->output, picture, render, run->error);
    rk_picture_free(picture);
    return status;
}

static rk_status write_profile(FILE *out, const void *context, rk_error *error)
{
    const struct run *run = context;
    rk_export_options options = run->settings->export;
    options.format = (rk_export_format)run->target->format;
    return rk_export(run->profile, out, &options, error);
}

static rk_status write_report(FILE *out, const void *context, rk_error *error)
{
    const struct run *run = context;
    int format = run->settings->report_format;
    if (format == UNSET)
        format = run->target->kind == TARGET_REPORT ? run->target->format : RK_REPORT_TEXT;
    return rk_report_write(run->report, (rk_report_format)format, out, error);
}

/* If the output is a picture or a profile, a report goes to standard output. */
static rk_status write_results(struct run *run)
{
    const struct settings *settings = run->settings;
    enum target_kind kind = run->target->kind;
    if (kind == TARGET_REPORT || wants_report(settings))
        TRY(rk_report_build(&run->report, run->profile, &settings->report, run->error));
    if (kind == TARGET_IMAGE)
        TRY(write_picture(run));
    if (kind == TARGET_PROFILE)
        TRY(write_output(settings->output, write_profile, run, run->error));
    if (!run->report)
        return RK_OK;
    return write_output(kind == TARGET_REPORT ? settings->output : NULL, write_report, run,
                        run->error);
}

static void note_failed_gate(const struct run *run)
{
    rk_error note;
    size_t failures = rk_report_failures(run->report);
    error_set(&note, RK_OK, "the gate failed on %s%s", rk_report_function(run->report, 0, NULL),
              failures > 1 ? " and others" : "");
    print_note(run->settings, note.message);
}

rk_status run_command(struct settings *settings, bool *falls_short, rk_error *error)
{
    struct run run = {.settings = settings, .error = error};
    rk_status status = plan_output(&run);
    if (status == RK_OK)
        status = prepare_profile(&run);
    if (status == RK_OK)
        status = write_results(&run);
    *falls_short = status == RK_OK && run.report && rk_report_failures(run.report);
    if (*falls_short)
        note_failed_gate(&run);
    rk_report_free(run.report);
    rk_profile_free(run.profile);
    style_free(&run.style);
    return status;
}
