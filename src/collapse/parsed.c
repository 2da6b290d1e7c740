#include "collapse/parsed.h"

void parsed_free(struct parsed *parsed)
{
    symbols_free(&parsed->symbols);
    vec_free(&parsed->translations);
    vec_free(&parsed->frames);
    vec_free(&parsed->values);
    vec_free(&parsed->records);
}

void parsed_clear(struct parsed *parsed)
{
    parsed->frames.count = parsed->values.count = parsed->records.count = 0;
    parsed->damage.count = 0;
}

void parsed_add_record(struct parsed *parsed, struct record record, enum frame_order order,
                       const struct decimal *values, size_t count)
{
    if (parsed->records.count)
        record.first_frame =
            vec_last(&parsed->records).first_frame + vec_last(&parsed->records).depth;
    record.depth = (uint32_t)parsed->frames.count - record.first_frame;
    record.first_value = (uint32_t)parsed->values.count;
    if (order == LEAF_FIRST && record.depth)
        ids_reverse(parsed->frames.at + record.first_frame, record.depth);
    for (size_t i = 0; i < count; i++)
        parsed->failed |= !vec_push(&parsed->values, values[i]);
    parsed->failed |= !vec_push(&parsed->records, record);
}

static void translate_frames(struct parsed *parsed, struct symbols *symbols)
{
    for (size_t i = 0; i < parsed->frames.count; i++) {
        location_id *known = &parsed->translations.at[parsed->frames.at[i]];
        if (!*known)
            *known = symbols_copy_location(symbols, &parsed->symbols, parsed->frames.at[i]);
        parsed->frames.at[i] = *known;
    }
}

static void take_damage(const struct damage *damage, struct reading *reading)
{
    if (!damage->count)
        return;
    damage_add(&reading->damage, reading->line + damage->line, "%s", damage->cause);
    reading->damage.count += damage->count - 1;
}

rk_status parsed_resolve(struct parsed *parsed, struct reading *reading)
{
    rk_profile *profile = reading->profile;
    if (parsed->failed || symbols_failed(&parsed->symbols) ||
        !vec_extend(&parsed->translations, intern_count(&parsed->symbols.locations)))
        return fail_memory(reading->error);
    take_damage(&parsed->damage, reading);
    translate_frames(parsed, &profile->symbols);
    for (size_t i = 0; i < parsed->records.count; i++) {
        struct record *record = &parsed->records.at[i];
        if (record->depth && reading_allows_depth(reading, record->depth))
            record->sample.stack =
                stacks_add(&profile->stacks, EMPTY_STACK, parsed->frames.at + record->first_frame,
                           record->depth);
    }
    return RK_OK;
}
