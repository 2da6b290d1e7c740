#include "batch/stems.h"

#include "batch/record.h"

#include <sys/stat.h>

/* Resolves the folders of a name, and leaves the rest: a file, or an archive and its entry. A link
 * to a file is listed beside that file, so it must not take the file's place. */
static void add_place(struct buffer *place, struct span name)
{
    struct buffer folder = {0};
    struct stat about;
    size_t size = name.size;
    do {
        size_t slash = span_find_last(span_head(name, size - 1), "/");
        size = slash == SPAN_NOT_FOUND ? 0 : slash + 1;
        buffer_clear(&folder);
        buffer_printf(&folder, "%.*s.", (int)size, name.at);
    } while (size > 1 && stat(buffer_text(&folder), &about) != 0);
    char *real = realpath(buffer_text(&folder), NULL);
    buffer_printf(place, "%s/", real ? real : buffer_text(&folder));
    buffer_add(place, span_from(name, size));
    place->failed |= folder.failed;
    free(real);
    buffer_free(&folder);
}

static rk_status remember(struct stems *stems, struct span name, const char *stem, rk_error *error)
{
    struct buffer place = {0};
    add_place(&place, name);
    size_t count = intern_count(&stems->places);
    bool is_new = intern_add(&stems->places, buffer_span(&place)) == count;
    bool has_failed = place.failed || stems->places.failed;
    buffer_free(&place);
    if (has_failed)
        return fail_memory(error);
    return is_new ? string_list_add(&stems->of_places, span_of(stem), error) : RK_OK;
}

rk_status stems_load(struct stems *stems, const struct site *site, rk_error *error)
{
    string_list files = {0};
    struct buffer path = {0};
    struct record record = {0};
    rk_status status = list_folder(site_path(site, &path, RECORDS_FOLDER), &files, error);
    for (size_t i = 0; status == RK_OK && i < files.count; i++)
        if (is_stem(span_of(files.at[i])) && record_load(&record, site, files.at[i]) &&
            record.fields[FIELD_NAME].size)
            status = remember(stems, record.fields[FIELD_NAME], files.at[i], error);
    buffer_free(&record.text);
    buffer_free(&path);
    string_list_free(&files);
    return status;
}

void stems_free(struct stems *stems)
{
    intern_free(&stems->places);
    string_list_free(&stems->of_places);
    intern_free(&stems->taken);
}

void take_stem(struct buffer *stem, struct stems *stems, struct span name)
{
    struct buffer text = {0};
    if (stems->of_places.count)
        add_place(&text, name);
    uint32_t id = intern_find(&stems->places, buffer_span(&text));
    buffer_clear(stem);
    if (id)
        buffer_add_text(stem, stems->of_places.at[id - 1]);
    /* Relative names mean other files in another folder, so two items may ask for one stem. */
    buffer_clear(&text);
    buffer_add(&text, name);
    while (!stem->failed && !text.failed &&
           (!stem->size || intern_find(&stems->taken, buffer_span(stem)))) {
        buffer_clear(stem);
        add_stem(stem, buffer_span(&text));
        buffer_add_char(&text, '+');
    }
    intern_add(&stems->taken, buffer_span(stem));
    stem->failed |= text.failed || stems->taken.failed;
    buffer_free(&text);
}
