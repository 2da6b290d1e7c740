#include "collapse/formats/go/labels.h"

#include "util/limits.h"

void go_add_label(rk_profile *profile, label_vec *labels, struct span key, struct label label)
{
    _Static_assert(LIMIT_LABELS == 1000, "the message states the limit");
    label.key = symbols_add_string(&profile->symbols, key);
    if (labels->count >= LIMIT_LABELS)
        profile_fault(profile, RK_ERROR_LIMIT, "a sample has more labels than the limit of 1000");
    else if (label.key)
        profile_allocated(profile, vec_push(labels, label));
}

void go_add_text_label(rk_profile *profile, label_vec *labels, struct span key, struct span text)
{
    if (text.size)
        go_add_label(profile, labels, key,
                     (struct label){.text = symbols_add_string(&profile->symbols, text)});
}

/* Takes the next quoted string. Only the escapes of a quote and a backslash are undone. */
static bool take_quoted(struct span *rest, struct buffer *text)
{
    buffer_clear(text);
    span_take(rest, '"');
    while (rest->size && !span_starts(*rest, "\"")) {
        bool is_escape = span_starts(*rest, "\\\"") || span_starts(*rest, "\\\\");
        buffer_add_char(text, rest->at[is_escape]);
        *rest = span_from(*rest, is_escape ? 2 : 1);
    }
    return span_strip_prefix(rest, "\"");
}

void go_parse_labels(rk_profile *profile, label_vec *labels, struct span text)
{
    struct buffer key = {0};
    struct buffer value = {0};
    while (take_quoted(&text, &key) && take_quoted(&text, &value))
        go_add_text_label(profile, labels, buffer_span(&key), buffer_span(&value));
    profile_allocated(profile, !key.failed && !value.failed);
    buffer_free(&key);
    buffer_free(&value);
}

labels_id go_take_labels(rk_profile *profile, label_vec *labels)
{
    labels_id id = profile_add_labels(profile, labels->at, labels->count);
    labels->count = 0;
    return id;
}
