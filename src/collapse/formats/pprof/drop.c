#include "collapse/formats/pprof/drop.h"

static void check_pattern(struct pprof_file *file, rk_status status, const rk_error *error)
{
    if (status == RK_ERROR_MEMORY)
        profile_allocated(file->reading->profile, false);
    else if (status != RK_OK)
        pprof_file_fail(file, RK_ERROR_DATA, "drop_frames cannot be applied: %s", error->message);
}

static struct regex *compile(struct pprof_file *file, int64_t position, const char *role)
{
    rk_profile *profile = file->reading->profile;
    struct span pattern = profile_string(profile, pprof_file_string(file, position, role));
    if (!pattern.size)
        return NULL;
    struct buffer anchored = {0};
    buffer_add_text(&anchored, "^(?:");
    buffer_add(&anchored, pattern);
    buffer_add_text(&anchored, ")\\z");
    struct regex *regex = NULL;
    rk_error error = {0};
    if (profile_allocated(profile, !anchored.failed))
        check_pattern(file, regex_compile(&regex, buffer_span(&anchored), &error), &error);
    if (regex)
        regex_bound_cost(regex);
    buffer_free(&anchored);
    return regex;
}

void drop_rule_read(struct drop_rule *rule, struct pprof_file *file)
{
    rule->drop = compile(file, file->header->drop_frames, "drop_frames");
    rule->keep = rule->drop ? compile(file, file->header->keep_frames, "keep_frames") : NULL;
}

void drop_rule_free(struct drop_rule *rule)
{
    regex_free(rule->drop);
    regex_free(rule->keep);
}

/* The patterns were written for the name as pprof cuts it. Unlike name_without_arguments(), it
 * also cuts inside brackets and after a dot. */
static struct span name_to_match(struct span name)
{
    span_strip_prefix(&name, ".");
    struct span rest = name;
    while (rest.size) {
        if (span_strip_prefix(&rest, "(anonymous namespace)") ||
            span_strip_prefix(&rest, "operator()"))
            continue;
        if (rest.at[0] == '(')
            break;
        rest = span_from(rest, 1);
    }
    return span_head(name, name.size - rest.size);
}

static bool matches(const struct regex *regex, struct pprof_file *file, struct span name)
{
    bool matched = false;
    rk_error error = {0};
    check_pattern(file, regex_test(regex, name_to_match(name), &matched, &error), &error);
    return matched;
}

bool drop_rule_matches(const struct drop_rule *rule, struct pprof_file *file, struct span name)
{
    return rule->drop && name.size && matches(rule->drop, file, name) &&
           !(rule->keep && matches(rule->keep, file, name));
}
