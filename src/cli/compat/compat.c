/* Reading a command line by a tool's table. */
#include "cli/compat/compat.h"

#include <strings.h>

static bool takes_value(const struct tool_flag *flag)
{
    return span_ends(span_of(flag->means), "=");
}

/* Applies "name" or "name=value". The settings keep the value, since options only borrow it. */
static rk_status apply_one(struct arguments *arguments, struct span meaning, const char *value,
                           const char *spelling)
{
    string_list *kept = &arguments->settings->tool_values;
    const struct option *option = option_named(span_take(&meaning, '='));
    struct buffer whole = {0};
    buffer_add(&whole, meaning);
    buffer_add_text(&whole, value);
    rk_status status = whole.failed ? fail_memory(arguments->error)
                                    : string_list_add(kept, buffer_span(&whole), arguments->error);
    buffer_free(&whole);
    TRY(status);
    return option_apply(arguments->settings, option, vec_last(kept), spelling, arguments->error);
}

static rk_status apply_meaning(struct arguments *arguments, const char *means, const char *value,
                               const char *spelling)
{
    for (struct span rest = span_of(means); rest.size;) {
        struct span meaning = span_take_word(&rest);
        TRY(apply_one(arguments, meaning, !rest.size && value ? value : "", spelling));
    }
    return RK_OK;
}

static rk_status apply_flag(struct arguments *arguments, const struct tool_flag *known,
                            struct flag flag)
{
    TRY(take_value(arguments, &flag, takes_value(known)));
    return apply_meaning(arguments, known->means, flag.value, flag.text);
}

/* "-ns", "-n 4" or "-n4" */
static rk_status handle_letters(struct arguments *arguments, const struct tool *tool,
                                struct flag flag)
{
    for (const char *letter = flag.text + 1; *letter; letter++) {
        const struct tool_flag *known = tool->flags;
        while (known->means && known->letter != *letter)
            known++;
        if (!known->means)
            return handle_own_flag(arguments, flag, NULL);
        const char *rest = letter + 1 + (letter[1] == '=');
        flag.value = takes_value(known) && *rest ? rest : NULL;
        TRY(apply_flag(arguments, known, flag));
        if (takes_value(known))
            break;
    }
    return RK_OK;
}

static bool starts_name(const struct tool_flag *known, struct span prefix)
{
    return prefix.size && strncasecmp(known->name, prefix.at, prefix.size) == 0;
}

/* A tool's own names come first, and in Perl their prefixes, so ours can never shadow one. */
static rk_status handle_tool_flag(struct arguments *arguments, struct flag flag,
                                  const void *context)
{
    const struct tool *tool = context;
    bool is_perl = tool->dialect == DIALECT_PERL;
    if (flag.has_one_dash && !is_perl)
        return handle_letters(arguments, tool, flag);

    const struct tool_flag *found = NULL;
    size_t matches = 0;
    for (const struct tool_flag *known = tool->flags; known->means; known++) {
        if (!starts_name(known, flag.name))
            continue;
        if (strlen(known->name) == flag.name.size)
            return apply_flag(arguments, known, flag);
        found = known;
        matches += is_perl;
    }
    if (matches == 1)
        return apply_flag(arguments, found, flag);
    if (matches > 1 && !option_named(flag.name))
        return fail_with(arguments->error, RK_ERROR_ARGUMENT, "%s: it is short for several options",
                         flag.text);
    flag.has_one_dash &= flag.name.size == 1;
    return handle_own_flag(arguments, flag, NULL);
}

static rk_status handle_assignments(struct arguments *arguments, const struct tool *tool)
{
    for (; *arguments->next && strchr(*arguments->next, '='); arguments->next++) {
        const struct tool_flag *known = tool->flags;
        while (known->means && strcmp(known->name, *arguments->next) != 0)
            known++;
        if (!known->means)
            break;
        TRY(apply_meaning(arguments, known->means, NULL, known->name));
    }
    return RK_OK;
}

rk_status parse_tool_arguments(const struct tool **tool, struct arguments *arguments)
{
    const char *name = *arguments->next++;
    for (*tool = TOOLS; (*tool)->name && strcmp((*tool)->name, name) != 0;)
        ++*tool;
    if (!(*tool)->name)
        return fail_with(arguments->error, RK_ERROR_ARGUMENT,
                         "no tool is called '%s'; 'rekindle compat' lists them", name);
    settings_init(arguments->settings, (*tool)->command);
    arguments->settings->guess.mode = RK_REPAIR_OFF;
    TRY(apply_meaning(arguments, (*tool)->defaults, NULL, name));
    if ((*tool)->dialect == DIALECT_AWK)
        TRY(handle_assignments(arguments, *tool));
    return parse_arguments(arguments, handle_tool_flag, *tool);
}

void print_tools(void)
{
    printf("Usage: rekindle compat TOOL [ARG...]\n\n");
    for (const struct tool *tool = TOOLS; tool->name; tool++)
        printf("  %-29s %s\n", tool->name, tool->summary);
}

void print_tool_help(const struct tool *tool)
{
    printf("Usage: %s [OPTION...] %s\n%s. This is rekindle %s, whose own options also work.\n\n",
           tool->name, tool->command == DIFF ? "BEFORE AFTER" : "[FILE...]", tool->summary,
           rk_version());
    for (const struct tool_flag *flag = tool->flags; flag->means; flag++) {
        const struct option *same =
            option_named(span_head(span_of(flag->means), strcspn(flag->means, "= ")));
        bool is_plain = same->help && strcmp(same->name, "reader-option") != 0;
        int width = flag->letter ? printf("  -%c, ", flag->letter) : printf("      ");
        bool is_assignment = strchr(flag->name, '=');
        width += printf("%s%s%s", is_assignment ? "" : "--", flag->name,
                        takes_value(flag) ? " VALUE" : "");
        printf("%*s%s\n", is_plain ? MAX(30 - width, 1) : 0, "", is_plain ? same->help : "");
    }
}
