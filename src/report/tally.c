#include "report/tally.h"

void sum_side(const struct calls *calls, enum side side, const bool *is_left_out)
{
    const rk_profile *profile = calls->profile;
    if (side == SIDE_BEFORE && profile->baseline != NO_COLUMN)
        calls_sum(calls, profile->baseline, 1, is_left_out);
    else
        calls_sum(calls, profile->weight, side == SIDE_BEFORE ? -1 : 1, is_left_out);
}

static struct tally tally_of(const struct calls *calls, uint32_t function)
{
    return (struct tally){calls->own[function], calls->total[function],
                          calls->total[function] - calls->recorded[function]};
}

bool tally_functions(rk_report *report, const struct calls *calls)
{
    struct tally *before = array_new(calls->function_count, sizeof *before);
    if (!before)
        return false;
    if (report->is_differential) {
        sum_side(calls, SIDE_BEFORE, NULL);
        report->sides[SIDE_BEFORE].total = calls->below[EMPTY_STACK];
        for (uint32_t id = 0; id < calls->function_count; id++)
            before[id] = tally_of(calls, id);
    }
    sum_side(calls, SIDE_AFTER, NULL);
    report->sides[SIDE_AFTER].total = calls->below[EMPTY_STACK];

    bool has_memory = true;
    report->rows.count = 0;
    for (uint32_t id = 0; has_memory && id < calls->function_count; id++) {
        if (!calls->total[id] && !before[id].total)
            continue;
        struct row row = {.name = report_text(report, profile_string(calls->profile, id)),
                          .function = id,
                          .sides = {before[id], tally_of(calls, id)}};
        row.rank = (double)ranked_weight(report, row.sides[SIDE_AFTER]);
        report->has_guesses |= row.sides[SIDE_BEFORE].guessed || row.sides[SIDE_AFTER].guessed;
        has_memory = vec_push(&report->rows, row);
    }
    free(before);
    return has_memory;
}
