#include "cli/arguments.h"

static struct flag flag_of(const char *text)
{
    struct flag flag = {.text = text, .has_one_dash = text[1] != '-'};
    const char *name = text + (flag.has_one_dash ? 1 : 2);
    const char *equals = strchr(name, '=');
    flag.name = equals ? span_between(name, equals) : span_of(name);
    flag.value = equals ? equals + 1 : NULL;
    return flag;
}

rk_status parse_arguments(struct arguments *arguments, flag_fn *handle, const void *context)
{
    bool are_options_over = false;
    while (*arguments->next) {
        const char *text = *arguments->next++;
        if (are_options_over || text[0] != '-' || !text[1])
            TRY(string_list_add(&arguments->settings->inputs, span_of(text), arguments->error));
        else if (strcmp(text, "--") == 0)
            are_options_over = true;
        else
            TRY(handle(arguments, flag_of(text), context));
    }
    return RK_OK;
}

rk_status take_value(struct arguments *arguments, struct flag *flag, bool takes_value)
{
    if (takes_value && !flag->value && *arguments->next)
        flag->value = *arguments->next++;
    if (takes_value == (flag->value != NULL))
        return RK_OK;
    return fail_with(arguments->error, RK_ERROR_ARGUMENT, "%s: it %s", flag->text,
                     takes_value ? "needs a value" : "takes no value");
}

/* "-o FILE" or "-oFILE" */
static const struct option *find_by_letter(struct flag *flag)
{
    for (const struct option *option = OPTIONS; option->name || option->help; option++) {
        if (option->letter == flag->text[1] && (option->value || !flag->text[2])) {
            flag->value = flag->text[2] ? flag->text + 2 : NULL;
            return option;
        }
    }
    return NULL;
}

static bool is_choice_of(const struct option *option, const char *word)
{
    for (struct span choices = span_of(option->value); word && choices.size;)
        if (span_is(span_take(&choices, '|'), word))
            return true;
    return false;
}

static bool has_item(const string_list *list, const char *text)
{
    return span_is_any(span_of(text), (const char *const *)list->at, list->count);
}

static rk_status watch_for_repeats(struct settings *settings, const struct option *option,
                                   rk_error *error)
{
    if (!option->value || option->apply == add_item ||
        has_item(&settings->repeated_options, option->name))
        return RK_OK;
    bool is_repeat = has_item(&settings->single_options, option->name);
    return string_list_add(is_repeat ? &settings->repeated_options : &settings->single_options,
                           span_of(option->name), error);
}

rk_status handle_own_flag(struct arguments *arguments, struct flag flag, const void *context)
{
    (void)context;
    const struct option *option =
        flag.has_one_dash ? find_by_letter(&flag) : option_named(flag.name);
    if (!option || !option->help)
        return fail_with(arguments->error, RK_ERROR_ARGUMENT, "%s: no such option; try --help",
                         flag.text);
    if (!(option->commands & arguments->settings->command))
        return fail_with(arguments->error, RK_ERROR_ARGUMENT,
                         "%s: this command does not take it; try --help", flag.text);
    if (!(option->traits & OPTION_VALUE_IS_OPTIONAL) ||
        (!(option->traits & OPTION_VALUE_NEEDS_EQUALS) && is_choice_of(option, *arguments->next)))
        TRY(take_value(arguments, &flag, option->value != NULL));
    TRY(watch_for_repeats(arguments->settings, option, arguments->error));
    char spelling[40];
    snprintf(spelling, sizeof spelling, "--%s", option->name);
    return option_apply(arguments->settings, option, flag.value, spelling, arguments->error);
}
