/* How to get from a frame's registers to its caller's, at one instruction.
 *
 * The rules are a short program for a stack machine, translated from DWARF's call frame
 * information. Unlike libdw's own objects they are plain data, so each thread can keep and run them
 * without a lock. Registers go by their DWARF numbers. */
#ifndef COLLAPSE_COMMON_ELF_UNWIND_RULES_H
#define COLLAPSE_COMMON_ELF_UNWIND_RULES_H

#include "util/vec.h"

/* Enough for the general registers of x86-64 and of arm64. */
enum { REGISTER_COUNT = 32 };

enum rule_code {
    RULE_SAVED_AT,      /* The caller's `number` is in memory, at the CFA plus the operand. */
    RULE_PUSH,          /* Pushes the operand. */
    RULE_PUSH_REGISTER, /* Pushes register `number` plus the operand. */
    RULE_PUSH_CFA,
    RULE_LOAD, /* Replaces an address with the word at it. */
    RULE_DROP,
    RULE_ADD, /* These six replace two values with one. */
    RULE_SUBTRACT,
    RULE_MULTIPLY,
    RULE_AND,
    RULE_SHIFT_LEFT,
    RULE_AT_LEAST,
    RULE_SET_CFA,      /* Pops the canonical frame address: the caller's stack pointer. */
    RULE_SET_REGISTER, /* Pops the caller's `number`. */
    RULE_SIGNAL_FRAME, /* The caller was interrupted, and so is not just after a call. */
    RULE_OUTERMOST,    /* There is no caller. */
    RULE_RETURN        /* Always last. The caller's `number` is the return address. */
};

struct unwind_rule {
    uint32_t code;
    uint32_t number;
    uint64_t operand;
};

typedef VEC(struct unwind_rule) unwind_rule_vec;

#endif
