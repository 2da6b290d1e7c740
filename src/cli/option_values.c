/* Turning the values of options into settings. */
#include "cli/options.h"
#include "util/number.h"

#include <limits.h>

_Static_assert(sizeof(rk_theme) == sizeof(int), "set_choice() stores enums as ints");

static void *field(struct settings *settings, const struct option *option)
{
    return (char *)settings + option->offset;
}

const struct option *option_named(struct span name)
{
    for (const struct option *option = OPTIONS; option->name || option->help; option++)
        if (option->name && span_is(name, option->name))
            return option;
    return NULL;
}

rk_status option_apply(struct settings *settings, const struct option *option, const char *value,
                       const char *spelling, rk_error *error)
{
    if (!(option->traits & OPTION_IS_INCIDENTAL))
        buffer_printf(&settings->fingerprint, "%s=%s\n", option->name, value ? value : "");
    return error_locate(error, option->apply(settings, option, value, error), spelling);
}

/* Most kinds have no use for some of the arguments. */
#define OPTION_KIND(name)                                                                          \
    rk_status name(struct settings *settings __attribute__((unused)),                              \
                   const struct option *option __attribute__((unused)),                            \
                   const char *value __attribute__((unused)),                                      \
                   rk_error *error __attribute__((unused)))

OPTION_KIND(set_nothing)
{
    return RK_OK;
}

OPTION_KIND(set_true)
{
    *(bool *)field(settings, option) = true;
    return RK_OK;
}

OPTION_KIND(set_false)
{
    *(bool *)field(settings, option) = false;
    return RK_OK;
}

OPTION_KIND(set_text)
{
    *(const char **)field(settings, option) = value;
    return RK_OK;
}

OPTION_KIND(add_item)
{
    return string_list_add(field(settings, option), span_of(value), error);
}

static bool parse_count(struct span text, int *count)
{
    uint64_t number = 0;
    bool is_count = span_to_unsigned(text, &number) && number <= INT_MAX;
    *count = is_count ? (int)number : 0;
    return is_count;
}

OPTION_KIND(set_count)
{
    if (parse_count(span_of(value), field(settings, option)))
        return RK_OK;
    return fail_with(error, RK_ERROR_ARGUMENT, "'%s' is not a whole number of 0 or more", value);
}

OPTION_KIND(set_positive_count)
{
    TRY(set_count(settings, option, value, error));
    if (*(int *)field(settings, option) > 0)
        return RK_OK;
    return fail_with(error, RK_ERROR_ARGUMENT, "it must be above 0");
}

static rk_status parse_number(struct span text, double *number, rk_error *error)
{
    struct decimal exact;
    const char *fault = decimal_parse(text, &exact);
    if (fault || exact.digits < 0)
        return fail_with(error, RK_ERROR_ARGUMENT, "'%.*s' %s", SPAN_QUOTE(text),
                         fault ? fault : "is negative");
    *number = decimal_to_double(exact);
    return RK_OK;
}

OPTION_KIND(set_number)
{
    return parse_number(span_of(value), field(settings, option), error);
}

OPTION_KIND(set_positive)
{
    TRY(set_number(settings, option, value, error));
    if (*(double *)field(settings, option) > 0)
        return RK_OK;
    return fail_with(error, RK_ERROR_ARGUMENT, "it must be above 0");
}

/* Without a value, the first. */
OPTION_KIND(set_choice)
{
    struct span choices = span_of(option->value);
    for (int index = 0; choices.size; index++) {
        if (!value || (!*value && (option->traits & OPTION_VALUE_IS_OPTIONAL)) ||
            span_is(span_take(&choices, '|'), value)) {
            memcpy(field(settings, option), &index, sizeof index);
            return RK_OK;
        }
    }
    return fail_with(error, RK_ERROR_ARGUMENT, "'%s' is not one of %s", value, option->value);
}

OPTION_KIND(set_counts)
{
    TRY(set_choice(settings, option, value, error));
    settings->collapse.counts++;
    return RK_OK;
}

OPTION_KIND(set_annotate)
{
    settings->filter.annotate_kernel = true;
    settings->filter.annotate_jit = true;
    settings->filter.annotate_inlined = true;
    return RK_OK;
}

OPTION_KIND(set_min_percent)
{
    struct span percent = span_of(value);
    span_strip_suffix(&percent, "%");
    TRY(parse_number(percent, &settings->layout.min_share, error));
    settings->layout.min_share /= 100;
    settings->layout.min_width = 0;
    return RK_OK;
}

OPTION_KIND(set_min_width)
{
    if (span_ends(span_of(value), "%"))
        return set_min_percent(settings, option, value, error);
    settings->layout.min_share = 0;
    return parse_number(span_of(value), &settings->layout.min_width, error);
}

/* The row's offset is the shading itself. */
OPTION_KIND(set_shading)
{
    settings->layout.shading = (rk_shading)option->offset;
    return RK_OK;
}

OPTION_KIND(set_stroke)
{
    settings->layout.stroke_color = strcmp(value, "none") == 0 ? NULL : value;
    return RK_OK;
}

OPTION_KIND(set_classic)
{
    settings->layout.classic = true;
    settings->tree.sort = RK_SORT_LINES;
    return RK_OK;
}

OPTION_KIND(set_shard)
{
    struct span count = span_of(value);
    if (parse_count(span_take(&count, '/'), &settings->shard) &&
        parse_count(count, &settings->shard_count) && settings->shard >= 1 &&
        settings->shard <= settings->shard_count)
        return RK_OK;
    return fail_with(error, RK_ERROR_ARGUMENT, "'%s' is not K/N, with K from 1 to N", value);
}

OPTION_KIND(drop_reader_option)
{
    string_list *list = &settings->reader_options;
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->at[i], value) == 0)
            list->at[i][0] = '\0';
    return RK_OK;
}
