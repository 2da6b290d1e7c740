#include "filter/labels.h"

static void add_value(struct buffer *text, const rk_profile *profile, const struct label *label)
{
    if (label->is_number)
        buffer_add_decimal(text, WHOLE(label->number));
    else
        buffer_add(text, profile_string(profile, label->text));
}

static bool has_label(const rk_profile *profile, struct labels labels, struct span wanted,
                      struct buffer *scratch)
{
    for (size_t i = 0; i < labels.count; i++) {
        buffer_clear(scratch);
        buffer_add(scratch, profile_string(profile, labels.at[i].key));
        buffer_add_char(scratch, '=');
        add_value(scratch, profile, &labels.at[i]);
        if (span_equal(buffer_span(scratch), wanted))
            return true;
    }
    return false;
}

static bool is_key_of_any(const rk_profile *profile, const char *key)
{
    for (labels_id set = 1; set < intern_count(&profile->label_sets); set++) {
        struct labels labels = profile_labels(profile, set);
        for (size_t i = 0; i < labels.count; i++)
            if (span_is(profile_string(profile, labels.at[i].key), key))
                return true;
    }
    return false;
}

bool label_rules_init(struct label_rules *rules, rk_profile *profile,
                      const rk_filter_options *options)
{
    *rules = (struct label_rules){.profile = profile, .options = options};
    while (options->label_roots && options->label_roots[rules->root_count])
        rules->root_count++;
    for (const char *const *key = options->label_roots; key && *key; key++)
        if (!is_key_of_any(profile, *key))
            profile_note(profile,
                         "--label-root %s: no sample has such a label; 'rekindle info' lists them",
                         *key);
    rules->roots = array_new(intern_count(&profile->label_sets), sizeof *rules->roots);
    return rules->roots;
}

void label_rules_free(struct label_rules *rules)
{
    if (rules->scratch.failed)
        profile_allocated(rules->profile, false);
    free(rules->roots);
    buffer_free(&rules->scratch);
}

bool label_rules_match(struct label_rules *rules, labels_id set)
{
    for (const char *const *wanted = rules->options->labels; wanted && *wanted; wanted++)
        if (!has_label(rules->profile, profile_labels(rules->profile, set), span_of(*wanted),
                       &rules->scratch))
            return false;
    return true;
}

static location_id label_location(rk_profile *profile, labels_id set, const char *key,
                                  struct buffer *scratch)
{
    struct labels labels = profile_labels(profile, set);
    size_t found = 0;
    buffer_clear(scratch);
    buffer_add_text(scratch, key);
    for (size_t i = 0; i < labels.count; i++) {
        if (span_is(profile_string(profile, labels.at[i].key), key)) {
            buffer_add_char(scratch, found++ ? ',' : '=');
            add_value(scratch, profile, &labels.at[i]);
        }
    }
    if (!found)
        buffer_add_text(scratch, "=N/A");
    return symbols_add_named(&profile->symbols, buffer_span(scratch));
}

stack_id label_rules_roots(struct label_rules *rules, labels_id set)
{
    stack_id *roots = &rules->roots[set];
    for (uint32_t i = *roots ? rules->root_count : 0; i < rules->root_count; i++)
        *roots = stacks_add_frame(
            &rules->profile->stacks, *roots,
            label_location(rules->profile, set, rules->options->label_roots[i], &rules->scratch));
    return *roots;
}
