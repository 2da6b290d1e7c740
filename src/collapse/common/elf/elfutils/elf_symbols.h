/* The functions in an ELF file's symbol tables. */
#ifndef COLLAPSE_COMMON_ELF_ELFUTILS_ELF_SYMBOLS_H
#define COLLAPSE_COMMON_ELF_ELFUTILS_ELF_SYMBOLS_H

#include "collapse/common/elf/elfutils/elf_file.h"
#include "collapse/common/elf/symbol_table.h"
#include "util/intern.h"

/* Adds the symbols of the section of that name, and says whether the file has it. */
bool add_elf_symbols(struct symbol_table *table, const struct elf_file *file, const char *section);

/* The stubs through which a binary calls other libraries have no symbols, so each is named
 * "TARGET@plt". `functions` is the binary's finished table, and `names` holds the new names. */
void add_plt_symbols(struct symbol_table *stubs, const struct elf_file *file,
                     struct symbol_table *functions, struct intern *names);

#endif
