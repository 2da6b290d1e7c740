#include "collapse/formats/ghc/common.h"

enum { LONGEST_LINE_NUMBER = 24 };

void ghc_parse_source(struct span source, struct frame_facts *frame)
{
    for (size_t i = 1; i + 1 < source.size; i++) {
        if (source.at[i] != ':')
            continue;
        struct span place = span_head(span_from(source, i + 1), LONGEST_LINE_NUMBER);
        char end = span_strip_prefix(&place, "(") ? ',' : ':';
        uint64_t line = 0;
        if (span_to_unsigned(span_take(&place, end), &line)) {
            frame->file = span_head(source, i);
            frame->line = line;
            return;
        }
    }
}

void ghc_choose_weight(struct reading *reading, int ticks, int allocation)
{
    rk_profile *profile = reading->profile;
    const struct column *columns = profile->columns.at;
    profile->counts = ticks;
    if (reading->options->sample_type || column_total(&columns[ticks]) ||
        !column_total(&columns[allocation]))
        return;
    profile->weight = allocation;
    reading_note(reading, "it has no ticks, so the sample type is %s",
                 profile_string(profile, columns[allocation].name).at);
}
