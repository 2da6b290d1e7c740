#include "collapse/common/elf/elfutils/inlines.h"

#include <dwarf.h>

/* A function with code, or one copy of a function that was inlined. */
struct scope {
    Dwarf_Die die;
    uint32_t caller; /* 1 + the index of the scope that it was inlined into, or 0. */
};

struct unit {
    Dwarf_Die die;
    Dwarf_Die content; /* The same, unless split DWARF keeps it in a file of its own. */
    bool is_indexed;
    VEC(struct scope) scopes;
    range_vec ranges;
};

void inline_index_free(struct inline_index *index)
{
    for (size_t i = 0; i < index->units.count; i++) {
        vec_free(&index->units.at[i].scopes);
        vec_free(&index->units.at[i].ranges);
    }
    vec_free(&index->units);
    vec_free(&index->unit_ranges);
}

/* Says whether the entry has any code. A linker moves the code that it discards to 0 or 1. */
static bool add_ranges(struct inline_index *index, range_vec *ranges, Dwarf_Die *die, size_t value)
{
    size_t before = ranges->count;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start > 1 && start < end)
            index->failed |=
                !vec_push(ranges, (struct range){start, end, .value = (uint32_t)value});
    return ranges->count > before;
}

static void index_units(struct inline_index *index, Dwarf *dwarf)
{
    struct unit unit = {0};
    for (Dwarf_CU *at = NULL; dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit.die, NULL) == 0;)
        if (unit.die.addr && add_ranges(index, &index->unit_ranges, &unit.die, index->units.count))
            index->failed |= !vec_push(&index->units, unit);
    ranges_sort(&index->unit_ranges);
    index->has_units = true;
}

static bool may_hold_code(int tag)
{
    return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine ||
           tag == DW_TAG_lexical_block || tag == DW_TAG_namespace || tag == DW_TAG_module ||
           tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_try_block || tag == DW_TAG_catch_block;
}

/* Adds the entry if it is a scope. Returns the caller of what is inlined below it. */
static uint32_t visit(struct inline_index *index, struct unit *unit, struct scope entry, int tag)
{
    if (tag == DW_TAG_subprogram)
        entry.caller = 0;
    else if (tag != DW_TAG_inlined_subroutine || !entry.caller)
        return entry.caller;
    if (!add_ranges(index, &unit->ranges, &entry.die, unit->scopes.count))
        return entry.caller;
    index->failed |= !vec_push(&unit->scopes, entry);
    return (uint32_t)unit->scopes.count;
}

static void index_scopes(struct inline_index *index, struct unit *unit)
{
    uint8_t type = 0;
    dwarf_cu_info(unit->die.cu, NULL, &type, NULL, &unit->content, NULL, NULL, NULL);
    if (type != DW_UT_skeleton || !unit->content.addr)
        unit->content = unit->die;

    VEC(struct scope) waiting = {0};
    struct scope next = {0};
    if (dwarf_child(&unit->content, &next.die) == 0)
        index->failed |= !vec_push(&waiting, next);
    /* Entries lie in the order of this walk. One that leads back is damaged, and could loop. */
    for (const char *last = NULL; waiting.count && !index->failed;) {
        struct scope entry = waiting.at[--waiting.count];
        if (last && (const char *)entry.die.addr <= last)
            continue;
        last = entry.die.addr;
        next.caller = entry.caller;
        if (dwarf_siblingof(&entry.die, &next.die) == 0)
            index->failed |= !vec_push(&waiting, next);
        int tag = dwarf_tag(&entry.die);
        if (!may_hold_code(tag))
            continue;
        next.caller = visit(index, unit, entry, tag);
        if (dwarf_child(&entry.die, &next.die) == 0)
            index->failed |= !vec_push(&waiting, next);
    }
    vec_free(&waiting);
    ranges_sort(&unit->ranges);
    unit->is_indexed = true;
}

static const char *name_of(Dwarf_Die *die)
{
    static const unsigned kinds[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Dwarf_Attribute attribute;
        const char *name = dwarf_formstring(dwarf_attr_integrate(die, kinds[i], &attribute));
        if (name)
            return name;
    }
    return "";
}

static struct source_frame place_of_address(struct unit *unit, uint64_t address)
{
    int number = 0;
    Dwarf_Line *line = dwarf_getsrc_die(&unit->die, address);
    if (!line || dwarf_lineno(line, &number) != 0)
        return (struct source_frame){0};
    return (struct source_frame){.file = dwarf_linesrc(line, NULL, NULL), .line = (unsigned)number};
}

static struct source_frame place_of_call(struct unit *unit, Dwarf_Die *inlined)
{
    struct source_frame place = {0};
    Dwarf_Attribute attribute;
    Dwarf_Files *files = NULL;
    Dwarf_Word file = 0;
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) == 0 &&
        dwarf_getsrcfiles(&unit->content, &files, NULL) == 0)
        place.file = dwarf_filesrc(files, file, NULL, NULL);
    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &place.line);
    return place;
}

void inline_index_find(struct inline_index *index, Dwarf *dwarf, uint64_t address, bool with_lines,
                       source_frame_vec *frames)
{
    if (!index->has_units)
        index_units(index, dwarf);
    const struct range *range = ranges_find(&index->unit_ranges, address);
    if (!range || index->failed)
        return;
    struct unit *unit = &index->units.at[range->value];
    if (!unit->is_indexed)
        index_scopes(index, unit);
    range = ranges_find(&unit->ranges, address);
    if (!range || index->failed)
        return;

    struct source_frame frame =
        with_lines ? place_of_address(unit, address) : (struct source_frame){0};
    for (uint32_t next = range->value + 1; next;) {
        struct scope *scope = &unit->scopes.at[next - 1];
        frame.name = name_of(&scope->die);
        index->failed |= !vec_push(frames, frame);
        next = scope->caller;
        if (next && with_lines)
            frame = place_of_call(unit, &scope->die);
    }
}
