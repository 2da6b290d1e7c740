#include "collapse/common/elf/elfutils/call_frames.h"

#include "util/span.h"

#include <dwarf.h>

struct translation {
    unwind_rule_vec *rules;
    bool is_unknown; /* It met an operation that compilers do not use for call frames. */
    bool failed;
};

static void add(struct translation *translation, enum rule_code code, uint64_t number,
                uint64_t operand)
{
    translation->is_unknown |= number >= REGISTER_COUNT;
    translation->failed |=
        !vec_push(translation->rules, (struct unwind_rule){code, (uint32_t)number, operand});
}

static void add_operation(struct translation *translation, const Dwarf_Op *operation)
{
    static const uint8_t plain[][2] = {{DW_OP_call_frame_cfa, RULE_PUSH_CFA},
                                       {DW_OP_deref, RULE_LOAD},
                                       {DW_OP_drop, RULE_DROP},
                                       {DW_OP_plus, RULE_ADD},
                                       {DW_OP_minus, RULE_SUBTRACT},
                                       {DW_OP_mul, RULE_MULTIPLY},
                                       {DW_OP_and, RULE_AND},
                                       {DW_OP_shl, RULE_SHIFT_LEFT},
                                       {DW_OP_ge, RULE_AT_LEAST}};
    unsigned atom = operation->atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
        add(translation, RULE_PUSH, 0, atom - DW_OP_lit0);
    } else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
        add(translation, RULE_PUSH, 0, operation->number);
    } else if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31) {
        add(translation, RULE_PUSH_REGISTER, atom - DW_OP_breg0, operation->number);
    } else if (atom == DW_OP_bregx) {
        add(translation, RULE_PUSH_REGISTER, operation->number, operation->number2);
    } else if (atom == DW_OP_plus_uconst) {
        add(translation, RULE_PUSH, 0, operation->number);
        add(translation, RULE_ADD, 0, 0);
    } else {
        size_t i = 0;
        while (i < COUNT_OF(plain) && plain[i][0] != atom)
            i++;
        if (i < COUNT_OF(plain))
            add(translation, plain[i][1], 0, 0);
        else
            translation->is_unknown = true;
    }
}

/* libdw describes where the caller's value is, or with DW_OP_stack_value what it is. */
static void add_register(struct translation *translation, unsigned number,
                         const Dwarf_Op *operations, size_t count)
{
    if (operations[0].atom == DW_OP_call_frame_cfa &&
        (count == 1 || (count == 2 && operations[1].atom == DW_OP_plus_uconst))) {
        add(translation, RULE_SAVED_AT, number, count == 2 ? operations[1].number : 0);
        return;
    }
    if (count == 1 && operations[0].atom == DW_OP_regx) {
        add(translation, RULE_PUSH_REGISTER, operations[0].number, 0);
    } else {
        bool is_value = operations[count - 1].atom == DW_OP_stack_value;
        for (size_t i = 0; i < count - is_value; i++)
            add_operation(translation, &operations[i]);
        if (!is_value)
            add(translation, RULE_LOAD, 0, 0);
    }
    add(translation, RULE_SET_REGISTER, number, 0);
}

static void add_frame(struct translation *translation, Dwarf_Frame *frame)
{
    bool is_signal_frame = false;
    int return_register = dwarf_frame_info(frame, NULL, NULL, &is_signal_frame);
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    translation->is_unknown = dwarf_frame_cfa(frame, &operations, &count) != 0 || !count;
    if (translation->is_unknown)
        return;
    if (is_signal_frame)
        add(translation, RULE_SIGNAL_FRAME, 0, 0);
    for (size_t i = 0; i < count; i++)
        add_operation(translation, &operations[i]);
    add(translation, RULE_SET_CFA, 0, 0);

    /* A register without a rule keeps its value, but an undefined return address ends a stack. */
    for (int number = 0; number < REGISTER_COUNT; number++) {
        Dwarf_Op room[3];
        if (dwarf_frame_register(frame, number, room, &operations, &count) != 0)
            translation->is_unknown = true;
        else if (count)
            add_register(translation, (unsigned)number, operations, count);
        else if (operations && number == return_register)
            add(translation, RULE_OUTERMOST, 0, 0);
    }
    add(translation, RULE_RETURN, (unsigned)return_register, 0);
}

bool translate_call_frame(Dwarf_CFI *information, uint64_t address, unwind_rule_vec *rules)
{
    struct translation translation = {.rules = rules};
    Dwarf_Frame *frame = NULL;
    rules->count = 0;
    if (dwarf_cfi_addrframe(information, address, &frame) != 0)
        return true;
    add_frame(&translation, frame);
    free(frame);
    if (translation.is_unknown || translation.failed)
        rules->count = 0;
    return !translation.failed;
}

bool set_entry_rules(unsigned machine, unwind_rule_vec *rules)
{
    enum { X86_SP = 7, X86_RETURN = 16, ARM_LINK = 30, ARM_SP = 31, WORD = 8 };
    struct translation translation = {.rules = rules};
    bool is_x86 = machine == EM_X86_64;
    rules->count = 0;
    add(&translation, RULE_PUSH_REGISTER, is_x86 ? X86_SP : ARM_SP, is_x86 ? WORD : 0);
    add(&translation, RULE_SET_CFA, 0, 0);
    if (is_x86)
        add(&translation, RULE_SAVED_AT, X86_RETURN, (uint64_t)-WORD);
    add(&translation, RULE_RETURN, is_x86 ? X86_RETURN : ARM_LINK, 0);
    if (translation.failed)
        rules->count = 0;
    return !translation.failed;
}
