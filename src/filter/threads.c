#include "filter/threads.h"

#include "util/regex.h"

/* The list must leave room in a message for the input's name. */
enum { LIST_SIZE = 500 };

/* perf's root frames have "_" for each space, and people copy names from there. */
static rk_status test_name(struct span name, const struct regex *regex, bool *matches,
                           rk_error *error)
{
    TRY(regex_test(regex, name, matches, error));
    if (*matches || !span_contains(name, " "))
        return RK_OK;
    struct buffer spelled = {0};
    buffer_add(&spelled, name);
    buffer_replace(&spelled, 0, ' ', '_');
    rk_status status = spelled.failed ? fail_memory(error)
                                      : regex_test(regex, buffer_span(&spelled), matches, error);
    buffer_free(&spelled);
    return status;
}

static rk_status test_lane(const rk_profile *profile, lane_id id, const struct regex *regex,
                           bool *matches, rk_error *error)
{
    struct lane lane = timeline_lane(profile, id);
    *matches = false;
    if (lane.name)
        TRY(test_name(profile_string(profile, lane.name), regex, matches, error));
    int64_t number = lane.thread_id == NO_ID ? lane.process_id : lane.thread_id;
    if (*matches || number == NO_ID)
        return RK_OK;
    char digits[24];
    snprintf(digits, sizeof digits, "%jd", (intmax_t)number);
    return regex_test_whole(regex, span_of(digits), matches, error);
}

static rk_status fail_unmatched(const rk_profile *profile, const char *pattern, rk_error *error)
{
    struct buffer list = {0};
    struct buffer name = {0};
    struct intern listed = {0};
    size_t left_out = 0;
    for (lane_id id = 0; id < profile->timeline.lanes.count; id++) {
        buffer_clear(&name);
        timeline_describe_lane(profile, id, &name);
        size_t next = intern_count(&listed);
        if (intern_add(&listed, buffer_span(&name)) != next)
            continue;
        if (list.size < LIST_SIZE)
            buffer_printf(&list, "%s%.*s", list.size ? ", " : "", SPAN_QUOTE(buffer_span(&name)));
        else
            left_out++;
    }
    if (left_out)
        buffer_printf(&list, " and %zu more, which 'rekindle info' lists", left_out);
    error_set(error, RK_ERROR_EMPTY, "--thread '%s' matches no thread; there are: %s", pattern,
              buffer_text(&list));
    buffer_free(&list);
    buffer_free(&name);
    intern_free(&listed);
    return RK_ERROR_EMPTY;
}

static rk_status choose_by(bool *is_chosen, const rk_profile *profile, const char *pattern,
                           rk_error *error)
{
    struct regex *regex = NULL;
    rk_status status = regex_compile(&regex, span_of(pattern), error);
    bool has_match = false;
    for (lane_id id = 0; status == RK_OK && id < profile->timeline.lanes.count; id++) {
        bool matches = false;
        status = test_lane(profile, id, regex, &matches, error);
        is_chosen[id] |= matches;
        has_match |= matches;
    }
    regex_free(regex);
    TRY(status);
    return has_match ? RK_OK : fail_unmatched(profile, pattern, error);
}

rk_status choose_threads(bool *is_chosen, const rk_profile *profile, const char *const *patterns,
                         rk_error *error)
{
    if (!profile->keeps_threads)
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "to select threads, read the profile with keep_threads");
    if (!timeline_has_threads(profile))
        return fail_with(error, RK_ERROR_DATA,
                         "--thread cannot be used: this %s profile names no threads; --focus "
                         "selects by a frame",
                         profile->format);
    for (; *patterns; patterns++)
        TRY(choose_by(is_chosen, profile, *patterns, error));
    return RK_OK;
}
