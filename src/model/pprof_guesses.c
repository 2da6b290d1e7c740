#include "model/pprof_guesses.h"

enum { DEPTH, CONTEXT, OVERLAP, CONFIDENCE, EVIDENCE, JOIN_NUMBERS };

bool buffer_add_join(struct buffer *text, const rk_profile *profile, struct sample sample,
                     id_vec *frames)
{
    if (!stacks_frames(&profile->stacks, sample.stack, frames))
        return false;
    struct join join = profile_join(profile, sample.join);
    buffer_printf(text, "%zu %u %u %u %u ", frames->count, sample.context, join.overlap,
                  join.confidence, join.evidence);
    bool is_guessed = false;
    size_t run = 0;
    for (size_t i = 0; i < frames->count; i++, run++) {
        if (frame_is_guessed(frames->at[i]) != is_guessed) {
            buffer_printf(text, "%zu,", run);
            is_guessed = !is_guessed;
            run = 0;
        }
    }
    buffer_printf(text, "%zu%s", run, join.marker ? " " : "");
    buffer_add(text, profile_string(profile, join.marker));
    return !text->failed;
}

/* Whether the runs cover exactly `depth` frames, some of them guessed. */
static bool runs_fit(struct span runs, size_t depth)
{
    bool has_guesses = false;
    for (bool is_guessed = false; runs.size; is_guessed = !is_guessed) {
        uint64_t run = 0;
        if (!span_to_unsigned(span_take(&runs, ','), &run) || run > depth)
            return false;
        depth -= run;
        has_guesses |= is_guessed && run;
    }
    return !depth && has_guesses;
}

static void flag_runs(struct span runs, frame_id *frames)
{
    for (frame_id flag = 0; runs.size; flag ^= FRAME_GUESSED) {
        uint64_t run = 0;
        span_to_unsigned(span_take(&runs, ','), &run);
        while (run-- > 0)
            *frames++ |= flag;
    }
}

bool apply_join_text(rk_profile *profile, struct span text, id_vec *frames, struct sample *sample)
{
    uint64_t numbers[JOIN_NUMBERS];
    for (int i = 0; i < JOIN_NUMBERS; i++)
        if (!span_to_unsigned(span_take(&text, ' '), &numbers[i]) || numbers[i] > UINT32_MAX)
            return false;
    struct span runs = span_take(&text, ' ');
    if (numbers[DEPTH] != frames->count || numbers[CONTEXT] > MIN(frames->count, UINT16_MAX) ||
        numbers[CONFIDENCE] > 100 || numbers[EVIDENCE] >= EVIDENCE_KINDS ||
        !runs_fit(runs, frames->count))
        return false;
    flag_runs(runs, frames->at);
    struct join join = {.marker = symbols_add_string(&profile->symbols, text),
                        .overlap = (uint32_t)numbers[OVERLAP],
                        .confidence = (uint32_t)numbers[CONFIDENCE],
                        .evidence = (uint32_t)numbers[EVIDENCE]};
    sample->join = profile_add_join(profile, join);
    sample->context = (uint16_t)numbers[CONTEXT];
    return true;
}
