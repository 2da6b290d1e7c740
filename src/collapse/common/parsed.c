#include "collapse/common/parsed.h"

void parsed_free(struct parsed *parsed)
{
    symbols_free(&parsed->symbols);
    digests_free(&parsed->name_ids);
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

static string_id add_name(struct parsed *parsed, const struct hashed_text *name)
{
    string_id id = digests_find(&parsed->name_ids, name->digest);
    if (!id) {
        id = symbols_add_string(&parsed->symbols, name->text);
        parsed->failed |= !id || !digests_add(&parsed->name_ids, name->digest, id);
    }
    return id;
}

void parsed_flush_names(struct parsed *parsed)
{
    id_vec *frames = &parsed->frames;
    if (vec_reserve(frames, frames->count + LOOKUP_GROUP)) {
        for (size_t i = 0; i < parsed->name_count; i++)
            frames->at[frames->count + i] = add_name(parsed, &parsed->names[i]);
        frames->count += parsed->name_count;
    } else {
        parsed->failed = true;
    }
    parsed->name_count = 0;
    parsed->has_bare_names = true;
}

void parsed_add_record(struct parsed *parsed, struct record record, enum frame_order order,
                       const struct decimal *values, size_t count)
{
    if (parsed->records.count)
        record.first_frame =
            vec_last(&parsed->records).first_frame + vec_last(&parsed->records).depth;
    record.depth = (uint32_t)(parsed->frames.count + parsed->name_count) - record.first_frame;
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
            *known = parsed->has_bare_names
                         ? symbols_add_named(symbols,
                                             symbols_string(&parsed->symbols, parsed->frames.at[i]))
                         : symbols_copy_location(symbols, &parsed->symbols, parsed->frames.at[i]);
        parsed->frames.at[i] = *known;
    }
}

static void take_damage(const struct damage *damage, struct reading *reading)
{
    if (!damage->count)
        return;
    damage_add(&reading->damage, reading->line + damage->line, "%s", damage->cause);
    reading->damage.count += damage->count - 1;
    reading->damage.last_line = reading->line + damage->last_line;
}

static void add_stacks(struct record *records, size_t count, const frame_id *frames,
                       struct reading *reading)
{
    struct stack_search searches[STACK_GROUP];
    for (size_t i = 0; i < count; i++) {
        size_t depth = reading_allows_depth(reading, records[i].depth) ? records[i].depth : 0;
        searches[i] = (struct stack_search){
            .frames = depth ? frames + records[i].first_frame : NULL, .count = depth};
    }
    stacks_add_group(&reading->profile->stacks, searches, count);
    for (size_t i = 0; i < count; i++)
        records[i].sample.stack = searches[i].stack;
}

rk_status parsed_resolve(struct parsed *parsed, struct reading *reading)
{
    const struct symbols *symbols = &parsed->symbols;
    size_t kinds = intern_count(parsed->has_bare_names ? &symbols->strings : &symbols->locations);
    if (parsed->failed || symbols_failed(symbols) || !vec_extend(&parsed->translations, kinds))
        return fail_memory(reading->error);
    take_damage(&parsed->damage, reading);
    translate_frames(parsed, &reading->profile->symbols);
    for (size_t i = 0; i < parsed->records.count; i += STACK_GROUP)
        add_stacks(parsed->records.at + i, MIN(STACK_GROUP, parsed->records.count - i),
                   parsed->frames.at, reading);
    return RK_OK;
}
