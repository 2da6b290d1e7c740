/* From DWARF's call frame information to rules for unwinding. */
#ifndef COLLAPSE_COMMON_ELF_ELFUTILS_CALL_FRAMES_H
#define COLLAPSE_COMMON_ELF_ELFUTILS_CALL_FRAMES_H

#include "collapse/common/elf/unwind_rules.h"

#include <elfutils/libdw.h>

/* Replaces `rules` with those for an address, or with none if `information` is NULL or does not
 * cover it. Returns false when memory runs out. */
bool translate_call_frame(Dwarf_CFI *information, uint64_t address, unwind_rule_vec *rules);

/* The rules at a function's first instruction, for a processor that is one of the EM_ constants. */
bool set_entry_rules(unsigned machine, unwind_rule_vec *rules);

#endif
