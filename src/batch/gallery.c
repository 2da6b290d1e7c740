#include "batch/gallery.h"

#include "pipeline/output.h"
#include "util/resource.h"
#include "util/utf8.h"
#include "util/xml_writer.h"

extern const struct resource gallery_scripts[];
extern const struct resource gallery_styles[];

enum { MANIFEST_VERSION = 1 };

static char *copy_of(struct span text)
{
    return strndup(text.at, text.size);
}

static rk_status add_listing(struct gallery *gallery, const char *stem, struct record *record,
                             rk_error *error)
{
    if (!record_load(record, gallery->site, stem))
        return fail_with(error, RK_ERROR_DATA,
                         "%s/" RECORDS_FOLDER
                         "/%s: this record cannot be read; draw its profile again",
                         gallery->site->settings->output, stem);
    if (!vec_extend(&gallery->listings, gallery->listings.count + 1))
        return fail_memory(error);
    const struct span *fields = record->fields;
    struct listing *listing = &vec_last(&gallery->listings);
    *listing = (struct listing){copy_of(fields[FIELD_NAME]), copy_of(span_of(stem)),
                                copy_of(fields[FIELD_UNIT]), copy_of(fields[FIELD_MERGE_FILE]),
                                copy_of(fields[FIELD_STATUS])};
    gallery->failures += span_is(fields[FIELD_STATUS], STATUS_FAILED);
    bool is_copied =
        listing->name && listing->stem && listing->unit && listing->merge_file && listing->status;
    return is_copied ? RK_OK : fail_memory(error);
}

static int by_name(const void *first, const void *second)
{
    const struct listing *a = first;
    const struct listing *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->stem, b->stem);
}

static void put(FILE *out, struct span text)
{
    fwrite(text.at, 1, text.size, out);
}

/* Copies one field of each record that has the status, or of all for NULL. */
static rk_status put_fields(FILE *out, const struct gallery *gallery, enum field field,
                            const char *status, const char *separator, rk_error *error)
{
    struct record record = {0};
    bool is_loaded = true;
    size_t count = 0;
    for (size_t i = 0; is_loaded && i < gallery->listings.count; i++) {
        const struct listing *listing = &gallery->listings.at[i];
        if (status && strcmp(listing->status, status) != 0)
            continue;
        is_loaded = record_load(&record, gallery->site, listing->stem);
        fputs(count++ ? separator : "", out);
        if (is_loaded)
            put(out, record.fields[field]);
    }
    buffer_free(&record.text);
    return is_loaded ? RK_OK : fail_with(error, RK_ERROR_DATA, "a record changed during the run");
}

static void put_merged(FILE *out, const struct gallery *gallery, enum field field,
                       const char *separator)
{
    for (size_t i = 0; i < gallery->merged.count; i++) {
        fputs(i ? separator : "", out);
        put(out, gallery->merged.at[i].fields[field]);
    }
}

static rk_status write_manifest(FILE *out, const void *context, rk_error *error)
{
    fprintf(out, "{\"version\":%d,\"merged\":[\n", MANIFEST_VERSION);
    put_merged(out, context, FIELD_JSON, ",\n");
    fputs("\n],\"profiles\":[\n", out);
    TRY(put_fields(out, context, FIELD_JSON, NULL, ",\n", error));
    fputs("\n]}\n", out);
    return check_written(out, error);
}

static rk_status put_title(FILE *out, const struct gallery *gallery, const char *element,
                           rk_error *error)
{
    const char *given = gallery->site->settings->layout.title;
    struct buffer title = {0};
    struct buffer markup = {0};
    struct xml_writer xml;
    buffer_add_printable(&title, span_of(given && *given ? given : "Profiles"));
    xml_begin(&xml, &markup);
    xml_element(&xml, element, buffer_text(&title));
    xml_finish(&xml);
    markup.failed |= title.failed;
    buffer_free(&title);
    return write_and_free(&markup, out, error);
}

static rk_status put_section(FILE *out, const struct gallery *gallery, const char *status,
                             const char *heading, rk_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < gallery->listings.count; i++)
        count += strcmp(gallery->listings.at[i].status, status) == 0;
    if (!count)
        return RK_OK;
    fprintf(out, "<h2>%s (%zu)</h2>\n<section id=\"%s\">\n", heading, count, status);
    TRY(put_fields(out, gallery, FIELD_HTML, status, "\n", error));
    fputs("\n</section>\n", out);
    return RK_OK;
}

static rk_status write_index(FILE *out, const void *context, rk_error *error)
{
    const struct gallery *gallery = context;
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n"
          "<link rel=\"icon\" href=\"data:,\">\n",
          out);
    TRY(put_title(out, gallery, "title", error));
    fprintf(out, "<style>\n%s</style>\n</head>\n<body>\n<header>\n", gallery_styles[0].text.at);
    TRY(put_title(out, gallery, "h1", error));
    fputs("<input id=\"search\" type=\"search\" aria-label=\"Search\" "
          "placeholder=\"Search names, hottest functions and notes\">\n"
          "<select id=\"sort\" aria-label=\"Sort\"><option value=\"name\">By name</option>"
          "<option value=\"total\">Heaviest first</option></select>\n"
          "<output id=\"shown\"></output>\n</header>\n",
          out);
    TRY(put_section(out, gallery, STATUS_FAILED, "Failed", error));
    if (gallery->merged.count) {
        fputs("<h2>Merged</h2>\n<section id=\"merged\">\n", out);
        put_merged(out, gallery, FIELD_HTML, "\n");
        fputs("\n</section>\n", out);
    }
    TRY(put_section(out, gallery, STATUS_DRAWN, "Profiles", error));
    TRY(put_section(out, gallery, STATUS_IGNORED, "Not profiles", error));
    fprintf(out, "<script>\n%s</script>\n</body>\n</html>\n", gallery_scripts[0].text.at);
    return check_written(out, error);
}

static void gallery_free(struct gallery *gallery)
{
    for (size_t i = 0; i < gallery->listings.count; i++) {
        struct listing *listing = &gallery->listings.at[i];
        free(listing->name);
        free(listing->stem);
        free(listing->unit);
        free(listing->merge_file);
        free(listing->status);
    }
    for (size_t i = 0; i < gallery->merged.count; i++)
        buffer_free(&gallery->merged.at[i].text);
    vec_free(&gallery->listings);
    vec_free(&gallery->merged);
}

rk_status publish_gallery(const struct site *site, const string_list *stems, size_t *failures,
                          rk_error *error)
{
    struct gallery gallery = {.site = site};
    struct record record = {0};
    struct buffer path = {0};
    rk_status status = RK_OK;
    for (size_t i = 0; status == RK_OK && i < stems->count; i++)
        status = add_listing(&gallery, stems->at[i], &record, error);
    if (status == RK_OK)
        vec_sort(&gallery.listings, by_name);
    if (status == RK_OK && site->settings->merges)
        status = draw_merged_graphs(&gallery, error);
    if (status == RK_OK)
        status =
            write_output(site_path(site, &path, "manifest.json"), write_manifest, &gallery, error);
    if (status == RK_OK)
        status = write_output(site_path(site, &path, "index.html"), write_index, &gallery, error);
    *failures = gallery.failures;
    buffer_free(&record.text);
    buffer_free(&path);
    gallery_free(&gallery);
    return status;
}
