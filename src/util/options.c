#include "util/options.h"

static unsigned version_of(const void *options)
{
    return *(const unsigned *)options;
}

static bool is_known(const struct options_type *type, unsigned version)
{
    return version >= 1 && version <= version_of(type->defaults);
}

rk_status options_init(const struct options_type *type, void *options, unsigned version)
{
    if (!options || !is_known(type, version))
        return RK_ERROR_ARGUMENT;
    memcpy(options, type->defaults, type->ends[version - 1]);
    memcpy(options, &version, sizeof version);
    return RK_OK;
}

rk_status options_copy(const struct options_type *type, void *copy, const void *given,
                       rk_error *error)
{
    memcpy(copy, type->defaults, type->size);
    if (!given)
        return RK_OK;
    unsigned version = version_of(given);
    if (!is_known(type, version))
        return fail_with(error, RK_ERROR_ARGUMENT,
                         "options of version %u are not known; start from their _default()",
                         version);
    memcpy(copy, given, type->ends[version - 1]);
    memcpy(copy, type->defaults, sizeof version);
    return RK_OK;
}

rk_status check_enum(int value, int last, const char *type_name, rk_error *error)
{
    if (value >= 0 && value <= last)
        return RK_OK;
    return fail_with(error, RK_ERROR_ARGUMENT, "%d is not an %s", value, type_name);
}
