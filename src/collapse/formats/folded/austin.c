#include "collapse/formats/folded/austin.h"

enum { TIME, IDLE, MEMORY, FULL_METRICS };

static bool parse_metrics(struct span word, struct decimal *metrics)
{
    for (int i = 0; i < FULL_METRICS; i++)
        if (decimal_parse(span_take(&word, ','), &metrics[i]))
            return false;
    return !word.size && metrics[TIME].digits >= 0 && (uint64_t)metrics[IDLE].digits <= 1;
}

/* "P7;T0:7;" */
static bool starts_with_thread(struct span line)
{
    struct span process = span_take(&line, ';');
    return span_strip_prefix(&process, "P") && span_all(process, is_digit) &&
           span_starts(line, "T");
}

enum austin_mode austin_mode_of(struct span start, struct span first_line)
{
    static const char *const comments[] = {[AUSTIN_WALL] = "# mode: wall",
                                           [AUSTIN_CPU] = "# mode: cpu",
                                           [AUSTIN_MEMORY] = "# mode: memory"};
    struct decimal metrics[FULL_METRICS];
    if (!starts_with_thread(first_line))
        return AUSTIN_NONE;
    if (parse_metrics(span_take_last_word(&first_line), metrics))
        return AUSTIN_FULL;
    for (enum austin_mode mode = AUSTIN_WALL; mode < AUSTIN_FULL; mode++)
        if (span_contains(start, comments[mode]))
            return mode;
    return AUSTIN_NONE;
}

void austin_add_columns(rk_profile *profile, enum austin_mode mode)
{
    if (mode == AUSTIN_WALL || mode == AUSTIN_FULL)
        profile_add_column(profile, SPAN("wall"), SPAN("microseconds"));
    if (mode == AUSTIN_CPU || mode == AUSTIN_FULL)
        profile_add_column(profile, SPAN("cpu"), SPAN("microseconds"));
    if (mode == AUSTIN_MEMORY || mode == AUSTIN_FULL) {
        profile_add_column(profile, SPAN("allocated"), SPAN("bytes"));
        profile_add_column(profile, SPAN("freed"), SPAN("bytes"));
    }
    profile->weight = 0;
}

/* Austin gives the change in resident memory, which may go either way. */
static void split_change(struct decimal change, struct decimal *values)
{
    values[0] = (struct decimal){MAX(change.digits, 0), change.scale};
    values[1] = (struct decimal){MAX(-change.digits, 0), change.scale};
}

const char *austin_parse_values(enum austin_mode mode, struct span word, struct decimal *values)
{
    struct decimal metrics[FULL_METRICS];
    if (mode == AUSTIN_FULL) {
        if (!parse_metrics(word, metrics))
            return "is not Austin's TIME,IDLE,MEMORY";
        values[0] = metrics[TIME];
        values[1] = metrics[IDLE].digits ? WHOLE(0) : metrics[TIME];
        split_change(metrics[MEMORY], values + 2);
        return NULL;
    }
    const char *fault = decimal_parse(word, &values[0]);
    if (!fault && mode == AUSTIN_MEMORY)
        split_change(values[0], values);
    return !fault && values[0].digits < 0 ? "is negative" : fault;
}
