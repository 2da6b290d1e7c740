#include "collapse/reading.h"

#include "util/limits.h"

void reading_free(struct reading *reading)
{
    vec_free(&reading->frames);
    text_free(&reading->text);
    buffer_free(&reading->block);
}

const char *reading_option(const struct reading *reading, const char *key)
{
    const char *value = NULL;
    for (const char *const *option = reading->options->reader_options; option && *option;
         option++) {
        struct span rest = span_of(*option);
        if (span_is(span_take(&rest, '='), key))
            value = rest.at;
    }
    return value;
}

bool reading_next_line(struct reading *reading, struct span *line)
{
    if (reading->text_status != RK_OK || reading->profile->fault != RK_OK)
        return false;
    if (!reading->unread_lines.size) {
        reading->text_status =
            text_next_block(&reading->text, NULL, &reading->block, reading->error);
        if (reading->text_status != RK_OK || !reading->block.size)
            return false;
        reading->unread_lines = buffer_span(&reading->block);
    }
    *line = span_take(&reading->unread_lines, '\n');
    reading->line++;
    return true;
}

rk_status reading_status(const struct reading *reading)
{
    TRY(reading->text_status);
    return profile_check(reading->profile, reading->error);
}

rk_status reading_take_all(struct reading *reading, struct buffer *bytes)
{
    for (;;) {
        struct span next = {0};
        TRY(input_peek(reading->input, 1, &next, reading->error));
        if (!next.size)
            return RK_OK;
        if (bytes->size + next.size >= MIB(LIMIT_WHOLE_INPUT_MIB))
            return fail_with(reading->error, RK_ERROR_LIMIT,
                             "it is larger than the limit of %d MiB for this format",
                             LIMIT_WHOLE_INPUT_MIB);
        buffer_add(bytes, next);
        if (bytes->failed)
            return fail_memory(reading->error);
        input_skip(reading->input, next.size);
    }
}

void damage_add(struct damage *damage, uint64_t line, const char *format, ...)
{
    if (damage->count++)
        return;
    damage->line = line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(damage->cause, sizeof damage->cause, format, arguments);
    va_end(arguments);
}

void reading_note_idle(struct reading *reading, uint64_t count, const char *noun)
{
    if (count)
        reading_note(reading, "hid %ju idle %s%s; --keep-idle keeps them", (uintmax_t)count, noun,
                     count == 1 ? "" : "s");
}

int reading_column(struct reading *reading, struct span name, struct span unit)
{
    int column = profile_find_column(reading->profile, name);
    return column == NO_COLUMN ? profile_add_column(reading->profile, name, unit) : column;
}

location_id reading_location(struct reading *reading, string_id name,
                             const struct frame_facts *frame)
{
    struct symbols *symbols = &reading->profile->symbols;
    struct function function = {
        .name = name, .kind = frame->kind, .is_unsymbolized = frame->is_unsymbolized};
    function.module = frame->module.size ? symbols_add_string(symbols, frame->module) : 0;
    function.file = frame->file.size ? symbols_add_string(symbols, frame->file) : 0;
    struct location location = {.function = symbols_add_function(symbols, function),
                                .is_inlined = frame->is_inlined};
    if (reading->options->keep_call_sites) {
        location.address = frame->address;
        location.line = (int64_t)MIN(frame->line, INT64_MAX);
    }
    return symbols_add_location(symbols, location);
}

bool reading_allows_depth(struct reading *reading, size_t depth)
{
    _Static_assert(LIMIT_DEPTH == 1000000, "the message states the limit");
    if (depth > LIMIT_DEPTH)
        profile_fault(reading->profile, RK_ERROR_LIMIT,
                      "a stack is deeper than the limit of 1,000,000 frames");
    return depth <= LIMIT_DEPTH;
}

void reading_push(struct reading *reading, location_id location)
{
    if (reading_allows_depth(reading, reading->frames.count + 1))
        profile_allocated(reading->profile, vec_push(&reading->frames, location));
}

void reading_push_name(struct reading *reading, struct span name)
{
    reading_push(reading, symbols_add_named(&reading->profile->symbols, name));
}

stack_id reading_take_stack(struct reading *reading, enum frame_order order)
{
    size_t depth = reading->frames.count;
    reading->frames.count = 0;
    if (order == LEAF_FIRST)
        ids_reverse(reading->frames.at, depth);
    return stacks_add(&reading->profile->stacks, EMPTY_STACK, reading->frames.at, depth);
}

static sample_id add_sample(rk_profile *profile, struct sample sample)
{
    if (sample.stack == EMPTY_STACK) {
        location_id location = symbols_add_named(&profile->symbols, SPAN(NO_STACK_NAME));
        sample.stack = stacks_add_frame(&profile->stacks, EMPTY_STACK, location);
        sample.context = sample.is_truncated = 0;
    }
    return profile_add_sample(profile, sample);
}

/* Samples say nothing of calls, so frames that look the same are taken to be the same. */
static uint32_t frames_continued(const struct reading *reading, sample_id sample)
{
    const rk_profile *profile = reading->profile;
    if (!profile->steps.count)
        return 0;
    stack_id stack = profile->samples.at[sample].stack;
    stack_id last = profile->samples.at[vec_last(&profile->steps).sample].stack;
    size_t shared = stacks_shared_names(&profile->stacks, &profile->symbols, last, stack);
    bool splits = reading->lines_are_calls || reading->options->split_samples;
    if (splits && shared && shared == stacks_depth(&profile->stacks, stack) &&
        shared == stacks_depth(&profile->stacks, last))
        shared--;
    return (uint32_t)shared;
}

static sample_id add_values(rk_profile *profile, struct sample sample, int first_column,
                            const struct decimal *values, size_t count)
{
    sample_id id = add_sample(profile, sample);
    for (size_t i = 0; i < count; i++)
        profile_add_value(profile, id, first_column + (int)i, values[i]);
    return id;
}

void reading_add_uncharted(struct reading *reading, struct sample sample, int first_column,
                           const struct decimal *values, size_t count)
{
    add_values(reading->profile, sample, first_column, values, count);
}

void reading_add_values(struct reading *reading, struct sample sample, int first_column,
                        const struct decimal *values, size_t count)
{
    rk_profile *profile = reading->profile;
    sample_id id = add_values(profile, sample, first_column, values, count);
    if (!profile->is_chart || profile->fault != RK_OK)
        return;
    profile_add_step(profile, (struct step){id, 0, frames_continued(reading, id)});
    for (size_t i = 0; i < count; i++)
        profile_set_step_value(profile, first_column + (int)i, values[i]);
}

void reading_add(struct reading *reading, struct sample sample, struct decimal value)
{
    reading_add_values(reading, sample, 0, &value, 1);
}

void reading_add_stretch(struct reading *reading, const struct stretch *stretch)
{
    rk_profile *profile = reading->profile;
    sample_id id = add_values(profile, stretch->sample, 0, &stretch->duration, 1);
    if (!profile->is_chart)
        return;
    profile_add_step(profile, (struct step){id, stretch->lane, stretch->continues});
    profile_set_step_value(profile, 0, stretch->duration);
    profile_set_step_start(profile, 0, stretch->start);
}
