/* Symbols that come as text: the kernel's kallsyms, and the perf-PID.map that a JIT writes. */
#ifndef COLLAPSE_FORMATS_PERF_DATA_SYMBOL_LISTS_H
#define COLLAPSE_FORMATS_PERF_DATA_SYMBOL_LISTS_H

#include "collapse/common/elf/binary.h"

/* Where one symbol was during the recording. The kernel moves at each boot. */
struct kernel_anchor {
    struct span symbol;
    uint64_t address;
};

/* A zeroed list is empty. */
struct symbol_list {
    struct buffer text;
    struct symbol_table table;
    uint64_t shift; /* From an address in the recording to one in the list. */
    bool failed;
};

/* Returns false if memory ran out at any time. */
bool symbol_list_free(struct symbol_list *list);

/* Each leaves the list empty unless it finds symbols that are known to fit the recording. */
void load_jit_map(struct symbol_list *list, const struct binary_request *map);
void load_kernel_symbols(struct symbol_list *list, const struct binary_request *kernel,
                         struct kernel_anchor anchor);
void load_extension_symbols(struct symbol_list *list, const struct binary_request *kernel,
                            struct kernel_anchor anchor);

const struct symbol *symbol_list_find(struct symbol_list *list, uint64_t address);

/* The name at an address, if the list has it in the loadable module of that path. Otherwise NULL.
 */
const char *find_extension_symbol(struct symbol_list *list, struct span path, uint64_t address);

#endif
