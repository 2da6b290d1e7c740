#include "export/pprof_locations.h"

static bool allocated(struct pprof_locations *locations, bool succeeded)
{
    locations->stream->failed |= !succeeded;
    return succeeded;
}

static int64_t string_position(struct pprof_locations *locations, string_id id)
{
    return pprof_stream_string(locations->stream, profile_string(locations->profile, id));
}

/* Gives the one record in `part` the id of an equal one, or else a new id, and then writes it. */
static uint32_t share(struct pprof_locations *locations, struct intern *written,
                      const Pprof__Profile *part, uint64_t *id)
{
    size_t next = intern_count(written);
    buffer_clear(&locations->encoded);
    buffer_add_message(&locations->encoded, &part->base);
    *id = intern_add(written, buffer_span(&locations->encoded));
    if (allocated(locations, *id && !locations->encoded.failed) && *id == next)
        pprof_stream_write(locations->stream, part);
    return (uint32_t)*id;
}

static uint32_t share_mapping(struct pprof_locations *locations, struct mapping mapping)
{
    Pprof__Mapping record = PPROF__MAPPING__INIT;
    record.start = mapping.start;
    record.limit = mapping.limit;
    record.offset = mapping.offset;
    record.file = string_position(locations, mapping.file);
    record.build_id = string_position(locations, mapping.build_id);
    record.has_functions = (mapping.flags & MAPPING_HAS_FUNCTIONS) != 0;
    record.has_files = (mapping.flags & MAPPING_HAS_FILES) != 0;
    record.has_lines = (mapping.flags & MAPPING_HAS_LINES) != 0;
    record.has_inlined_frames = (mapping.flags & MAPPING_HAS_INLINED_FRAMES) != 0;

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_mappings = 1;
    part.mappings = (Pprof__Mapping *[]){&record};
    return share(locations, &locations->mappings, &part, &record.id);
}

/* Other formats know only a module. Its mapping claims the functions, or else pprof would look
 * their addresses up again in whatever file has that name. */
static uint32_t mapping_of(struct pprof_locations *locations, const struct location *location)
{
    const struct symbols *symbols = &locations->profile->symbols;
    if (location->mapping)
        return share_mapping(locations, symbols_mapping(symbols, location->mapping));
    struct mapping module = {.file = symbols_function(symbols, location->function).module,
                             .flags = MAPPING_HAS_FUNCTIONS};
    return module.file ? share_mapping(locations, module) : 0;
}

/* Whether a reader of the file would make up this very name again, so that it can be left out. */
static bool has_default_name(const struct symbols *symbols, struct function function)
{
    struct span name = symbols_string(symbols, function.name);
    struct span module = span_base_name(symbols_string(symbols, function.module));
    if (!function.is_unsymbolized || function.system_name)
        return function.is_unsymbolized && function.system_name == function.name;
    return span_strip_prefix(&name, "[") && span_strip_suffix(&name, "]") &&
           span_equal(name, module.size ? module : SPAN("unknown"));
}

static uint32_t function_of(struct pprof_locations *locations, location_id frame)
{
    const struct symbols *symbols = &locations->profile->symbols;
    struct function function = symbols_function(symbols, symbols_location(symbols, frame).function);
    struct span name =
        symbols_string(symbols, has_default_name(symbols, function) ? 0 : function.name);
    if (locations->is_inlined[frame] && !function.system_name &&
        !span_is(name, PPROF_INLINED_SUFFIX) && span_strip_suffix(&name, PPROF_INLINED_SUFFIX))
        function.system_name = function.name;

    Pprof__Function record = PPROF__FUNCTION__INIT;
    record.name = pprof_stream_string(locations->stream, name);
    record.system_name = string_position(locations, function.system_name);
    record.file = string_position(locations, function.file);
    record.start_line = function.start_line;

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_functions = 1;
    part.functions = (Pprof__Function *[]){&record};
    return share(locations, &locations->functions, &part, &record.id);
}

/* Whether a line for this frame would say nothing. */
static bool is_unsymbolized(const struct symbols *symbols, const struct location *location)
{
    struct function function = symbols_function(symbols, location->function);
    return has_default_name(symbols, function) && !function.system_name && !function.file &&
           !function.start_line && !location->line && !location->column;
}

static void set_lines(struct pprof_locations *locations, Pprof__Location *record,
                      const location_id *run, size_t count)
{
    if (!allocated(locations, vec_reserve(&locations->lines, count) &&
                                  vec_reserve(&locations->line_list, count)))
        return;
    for (size_t i = 0; i < count; i++) {
        struct location location = symbols_location(&locations->profile->symbols, run[i]);
        Pprof__Line *line = &locations->lines.at[i];
        pprof__line__init(line);
        line->function_id = function_of(locations, run[i]);
        line->line = location.line;
        line->column = location.column;
        locations->line_list.at[i] = line;
    }
    record->n_lines = count;
    record->lines = locations->line_list.at;
}

/* The run is leaf first, so its last frame is the one that really was called. */
static uint32_t share_location(struct pprof_locations *locations, const location_id *run,
                               size_t count)
{
    const struct symbols *symbols = &locations->profile->symbols;
    struct location caller = symbols_location(symbols, run[count - 1]);
    Pprof__Location record = PPROF__LOCATION__INIT;
    record.mapping_id = mapping_of(locations, &caller);
    record.address = caller.address;
    record.is_folded = caller.is_folded != 0;
    if (count > 1 || !is_unsymbolized(symbols, &caller))
        set_lines(locations, &record, run, count);

    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.n_locations = 1;
    part.locations = (Pprof__Location *[]){&record};
    return share(locations, &locations->locations, &part, &record.id);
}

static void add_run(struct pprof_locations *locations, const location_id *run, size_t count)
{
    struct span key = {(const char *)run, count * sizeof *run};
    uint32_t id = intern_add(&locations->runs, key);
    if (!allocated(locations, id && vec_extend(&locations->location_of_run, (size_t)id + 1)))
        return;
    uint32_t *location = &locations->location_of_run.at[id];
    if (!*location)
        *location = share_location(locations, run, count);
    allocated(locations, vec_push(&locations->ids, *location));
}

/* Readers put "[no stack]" where a sample has no frames, which pprof can say for itself. */
static bool stands_for_no_stack(const rk_profile *profile, stack_id stack)
{
    return stacks_parent(&profile->stacks, stack) == EMPTY_STACK &&
           span_is(profile_frame_name(profile, stacks_leaf(&profile->stacks, stack)),
                   NO_STACK_NAME);
}

void pprof_locations_of_stack(struct pprof_locations *locations, stack_id stack)
{
    const struct stacks *stacks = &locations->profile->stacks;
    id_vec *run = &locations->frames;
    locations->ids.count = 0;
    if (stands_for_no_stack(locations->profile, stack))
        return;
    while (stack != EMPTY_STACK) {
        location_id frame = frame_location(stacks_leaf(stacks, stack));
        stack = stacks_parent(stacks, stack);
        if (!allocated(locations, vec_push(run, frame)))
            return;
        if (stack == EMPTY_STACK || !locations->is_inlined[frame]) {
            add_run(locations, run->at, run->count);
            run->count = 0;
        }
    }
}

/* A location with a mapping came from pprof, and is inlined only if it was there. */
static bool is_inlined(const struct symbols *symbols, location_id id)
{
    struct location location = symbols_location(symbols, id);
    return location.is_inlined ||
           (!location.mapping && span_ends(symbols_name(symbols, id), PPROF_INLINED_SUFFIX));
}

bool pprof_locations_begin(struct pprof_locations *locations, const rk_profile *profile,
                           struct pprof_stream *stream)
{
    const struct symbols *symbols = &profile->symbols;
    size_t count = intern_count(&symbols->locations);
    *locations = (struct pprof_locations){
        .profile = profile, .stream = stream, .is_inlined = array_new(count, sizeof(bool))};
    if (!allocated(locations, locations->is_inlined))
        return false;
    for (location_id id = 1; id < count; id++)
        locations->is_inlined[id] = is_inlined(symbols, id);
    for (mapping_id id = 1; id < intern_count(&symbols->mappings); id++)
        share_mapping(locations, symbols_mapping(symbols, id));
    return true;
}

void pprof_locations_free(struct pprof_locations *locations)
{
    free(locations->is_inlined);
    intern_free(&locations->runs);
    vec_free(&locations->location_of_run);
    intern_free(&locations->mappings);
    intern_free(&locations->functions);
    intern_free(&locations->locations);
    vec_free(&locations->ids);
    vec_free(&locations->frames);
    vec_free(&locations->lines);
    vec_free(&locations->line_list);
    buffer_free(&locations->encoded);
}
