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

bool labels_match(const rk_profile *profile, labels_id set, const char *const *wanted,
                  struct buffer *scratch)
{
    for (; wanted && *wanted; wanted++)
        if (!has_label(profile, profile_labels(profile, set), span_of(*wanted), scratch))
            return false;
    return true;
}

location_id label_location(rk_profile *profile, labels_id set, const char *key,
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
