#include "collapse/formats/perf_data/symbol_lists.h"

#include "collapse/common/elf/files.h"

/* kallsyms has no sizes. No function is this long, so further on lies something that it lacks. */
enum { LONGEST_KERNEL_FUNCTION = 1 << 20 };

bool symbol_list_free(struct symbol_list *list)
{
    bool had_memory = !list->failed && !list->text.failed && !list->table.failed;
    buffer_free(&list->text);
    symbol_table_free(&list->table);
    return had_memory;
}

const struct symbol *symbol_list_find(struct symbol_list *list, uint64_t address)
{
    return symbol_table_find(&list->table, address + list->shift);
}

static bool take_hex(struct span *line, uint64_t *number)
{
    struct span word = span_take(line, ' ');
    span_strip_prefix(&word, "0x");
    *line = span_trim_left(*line);
    return span_to_hex(word, number);
}

/* Ends a part of the list's text with a NUL, in place of what follows it. */
static const char *terminated(struct symbol_list *list, struct span part)
{
    list->text.at[part.at + part.size - list->text.at] = '\0';
    return part.at;
}

static bool read_text(struct symbol_list *list, struct buffer *path)
{
    const char *name = buffer_text(path);
    list->failed |= path->failed;
    return read_regular_file(name, &list->text);
}

/* Each line is "START SIZE NAME". A JIT reuses memory, and does not say when. */
void load_jit_map(struct symbol_list *list, const struct binary_request *map)
{
    struct buffer path = {0};
    buffer_printf(&path, "%s%s", map->root ? map->root : "", map->path);
    struct span rest = read_text(list, &path) ? buffer_span(&list->text) : SPAN("");
    buffer_free(&path);
    list->table.prefers_latest = true;
    while (rest.size) {
        struct span line = span_trim(span_take(&rest, '\n'));
        uint64_t start = 0;
        uint64_t size = 0;
        if (take_hex(&line, &start) && take_hex(&line, &size) && line.size)
            symbol_table_add(&list->table,
                             (struct symbol){terminated(list, line), start, .end = start + size});
    }
    symbol_table_finish(&list->table);
}

/* Each line is "ADDRESS TYPE NAME", and for a loadable module also a tab and "[MODULE]". A user
 * without the right to see addresses gets zeros. Returns the anchor's address, or 0. */
static uint64_t parse_kallsyms(struct symbol_list *list, struct span anchor, bool wants_extensions)
{
    uint64_t anchor_address = 0;
    list->table.symbols.count = list->table.ranges.count = 0;
    for (struct span rest = buffer_span(&list->text); rest.size;) {
        struct span line = span_take(&rest, '\n');
        uint64_t start = 0;
        if (!take_hex(&line, &start) || !start || line.size < 3)
            continue;
        bool is_code = strchr("tTwW", line.at[0]) && line.at[2] != '$';
        line = span_from(line, 2);
        struct span name = span_take(&line, '\t');
        if (!line.size && span_equal(name, anchor))
            anchor_address = start;
        if (!is_code || (line.size > 0) != wants_extensions)
            continue;
        if (line.size)
            terminated(list, line);
        uint64_t end = start + MIN(LONGEST_KERNEL_FUNCTION, UINT64_MAX - start);
        symbol_table_add(&list->table,
                         (struct symbol){terminated(list, name), start, end, .is_unsized = true});
    }
    return anchor_address;
}

static bool is_running_build(struct symbol_list *list, struct span build_id)
{
    if (!read_regular_file("/sys/kernel/notes", &list->text))
        return false;
    return memmem(list->text.at, list->text.size, build_id.at, build_id.size);
}

enum kallsyms_source { FROM_ROOT, FROM_CACHE, FROM_ROOT_CACHE, FROM_RUNNING_KERNEL };

/* False if that source is not known to be of the recorded build. */
static bool set_path(struct buffer *path, struct symbol_list *list,
                     const struct binary_request *kernel, enum kallsyms_source source)
{
    buffer_clear(path);
    if (source == FROM_ROOT && kernel->root)
        buffer_printf(path, "%s/proc/kallsyms", kernel->root);
    else if (source == FROM_CACHE && kernel->build_id.size)
        set_cache_path(path, NULL, kernel->build_id, "kallsyms");
    else if (source == FROM_ROOT_CACHE && kernel->build_id.size && kernel->root)
        set_cache_path(path, kernel->root, kernel->build_id, "kallsyms");
    else if (source == FROM_RUNNING_KERNEL &&
             (kernel->build_id.size ? is_running_build(list, kernel->build_id)
                                    : kernel->is_of_running_kernel))
        buffer_add_text(path, "/proc/kallsyms");
    list->failed |= path->failed;
    return path->size;
}

static void load_kallsyms(struct symbol_list *list, const struct binary_request *kernel,
                          struct kernel_anchor anchor, bool wants_extensions)
{
    /* The cache is much faster to read, but lacks the modules that were loaded after it was made.
     */
    static const enum kallsyms_source orders[2][4] = {
        {FROM_CACHE, FROM_ROOT_CACHE, FROM_RUNNING_KERNEL, FROM_ROOT},
        {FROM_RUNNING_KERNEL, FROM_CACHE, FROM_ROOT_CACHE, FROM_ROOT}};
    struct buffer path = {0};
    bool fits = false;
    for (size_t i = 0; i < COUNT_OF(orders[0]) && !fits; i++) {
        enum kallsyms_source source = orders[wants_extensions][i];
        if (!set_path(&path, list, kernel, source) || !read_text(list, &path))
            continue;
        uint64_t found = parse_kallsyms(list, anchor.symbol, wants_extensions);
        list->shift = found - anchor.address;
        /* One build is the same at every boot but for a shift. Its modules land anywhere. */
        bool may_shift = kernel->build_id.size && source != FROM_ROOT && !wants_extensions;
        fits = found && anchor.address && (may_shift || !list->shift);
    }
    buffer_free(&path);
    if (!fits)
        list->table.ranges.count = 0;
    symbol_table_finish(&list->table);
}

void load_kernel_symbols(struct symbol_list *list, const struct binary_request *kernel,
                         struct kernel_anchor anchor)
{
    load_kallsyms(list, kernel, anchor, false);
}

void load_extension_symbols(struct symbol_list *list, const struct binary_request *kernel,
                            struct kernel_anchor anchor)
{
    load_kallsyms(list, kernel, anchor, true);
}

const char *find_extension_symbol(struct symbol_list *list, struct span path, uint64_t address)
{
    const struct symbol *symbol = symbol_list_find(list, address);
    if (!symbol)
        return NULL;
    /* The path ends in "nf-nat.ko.xz" or is "[nf_nat]", and the list has "[nf_nat]". */
    struct span file = span_base_name(path);
    struct span owner = span_of(symbol->name + strlen(symbol->name) + 1);
    span_strip_prefix(&file, "[");
    span_strip_prefix(&owner, "[");
    span_strip_suffix(&owner, "]");
    for (size_t i = 0; i < owner.size; i++)
        if (i == file.size || (file.at[i] == '-' ? '_' : file.at[i]) != owner.at[i])
            return NULL;
    file = span_from(file, owner.size);
    return span_starts(file, ".") || span_starts(file, "]") ? symbol->name : NULL;
}
