/* An item as the manifest and the gallery show it. */
#include "batch/record.h"
#include "util/json_writer.h"
#include "util/units.h"
#include "util/utf8.h"
#include "util/xml_writer.h"

enum { HOTTEST_COUNT = 5, TOTAL_PLACES = 6 };

static struct span ending_of(struct span file)
{
    return span_ends(file, THUMBNAIL_ENDING) ? SPAN("thumbnail")
                                             : span_from(file, span_find_last(file, ".") + 1);
}

static void write_files(struct json_writer *json, const char *key, struct span files)
{
    json_open(json, key, '{');
    while (files.size) {
        struct span file = span_take_word(&files);
        char format[16];
        struct span ending = span_head(ending_of(file), sizeof format - 1);
        snprintf(format, sizeof format, "%.*s", (int)ending.size, ending.at);
        json_string(json, format, file);
    }
    json_close(json, '}');
}

/* Lends the name of a function that has own weight, or NULL. */
static const char *hottest(const struct summary *summary, size_t rank, double *share)
{
    const char *name =
        rank < HOTTEST_COUNT ? rk_report_function(summary->report, rank, share) : NULL;
    return name && *share > 0 ? name : NULL;
}

static void write_profile_facts(struct json_writer *json, const struct summary *summary)
{
    json_text(json, "format", rk_profile_format(summary->profile));
    json_text(json, "unit", rk_profile_unit(summary->profile));
    json_number(json, "total", rk_profile_total(summary->profile));
    write_files(json, "files", summary->files);
    if (summary->diff_files.size)
        write_files(json, "diff", summary->diff_files);
    json_open(json, "hottest", '[');
    double share = 0;
    for (size_t rank = 0; hottest(summary, rank, &share); rank++) {
        json_open(json, NULL, '{');
        json_text(json, "name", hottest(summary, rank, &share));
        json_number(json, "share", share);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_open(json, "notes", '[');
    for (struct span notes = summary->notes; notes.size;)
        json_string(json, NULL, span_take(&notes, '\n'));
    json_close(json, ']');
}

void add_summary_json(struct buffer *out, const struct summary *summary)
{
    struct json_writer json = {0};
    json_open(&json, NULL, '{');
    json_text(&json, "name", summary->name);
    json_text(&json, "status", summary->status);
    if (summary->profile)
        write_profile_facts(&json, summary);
    else
        json_text(&json, "cause", summary->cause);
    json_close(&json, '}');
    buffer_add(out, buffer_span(&json.text));
    buffer_add_char(out, '\n');
    out->failed |= json.text.failed;
    buffer_free(&json.text);
}

struct card {
    struct xml_writer xml;
    struct buffer text;
    struct buffer words;
};

static const char *printable(struct card *card, struct span text)
{
    buffer_clear(&card->text);
    buffer_add_printable(&card->text, text);
    return buffer_text(&card->text);
}

/* Writes an element of the words that have been built. */
static void add_words(struct card *card, const char *element, const char *class)
{
    xml_open(&card->xml, element);
    xml_attribute(&card->xml, "class", class);
    xml_text(&card->xml, printable(card, buffer_span(&card->words)));
    xml_close_fully(&card->xml);
    buffer_clear(&card->words);
}

static void add_thumbnail(struct card *card, struct span files)
{
    xml_open(&card->xml, "a");
    xml_attribute(&card->xml, "href", printable(card, span_take_word(&files)));
    xml_open(&card->xml, "img");
    xml_attribute(&card->xml, "src", printable(card, span_take_last_word(&files)));
    xml_attribute(&card->xml, "alt", "Open the picture");
    xml_attribute(&card->xml, "loading", "lazy");
    xml_close(&card->xml);
    xml_close(&card->xml);
}

static void add_links(struct card *card, const char *label, struct span files)
{
    for (struct span file; (file = span_take_word(&files)).size && files.size;) {
        xml_open(&card->xml, "a");
        xml_attribute(&card->xml, "href", printable(card, file));
        xml_text(&card->xml, label);
        xml_text(&card->xml, printable(card, ending_of(file)));
        xml_close(&card->xml);
    }
}

static void add_profile_facts(struct card *card, const struct summary *summary)
{
    const rk_profile *profile = summary->profile;
    buffer_add_weight(&card->words, decimal_from_double(rk_profile_total(profile), TOTAL_PLACES),
                      rk_profile_unit(profile));
    add_words(card, "p", "total");
    xml_open(&card->xml, "ol");
    double share = 0;
    for (size_t rank = 0; hottest(summary, rank, &share); rank++) {
        xml_open(&card->xml, "li");
        buffer_add_percent(&card->words, share, 1, 1);
        add_words(card, "span", "share");
        xml_text(&card->xml, printable(card, span_of(hottest(summary, rank, &share))));
        xml_close(&card->xml);
    }
    xml_close_fully(&card->xml);
    for (struct span notes = summary->notes; notes.size;) {
        buffer_add(&card->words, span_take(&notes, '\n'));
        add_words(card, "p", "note");
    }
    xml_open(&card->xml, "nav");
    add_links(card, "", summary->files);
    add_links(card, "diff ", summary->diff_files);
    xml_close_fully(&card->xml);
}

void add_summary_card(struct buffer *out, const struct summary *summary)
{
    struct card card = {0};
    xml_begin(&card.xml, out);
    xml_open(&card.xml, "article");
    xml_attribute(&card.xml, "class", summary->status);
    if (summary->profile) {
        xml_attribute(&card.xml, "data-unit",
                      printable(&card, span_of(rk_profile_unit(summary->profile))));
        xml_number_attribute(&card.xml, "data-total", rk_profile_total(summary->profile));
        add_thumbnail(&card, summary->files);
    }
    buffer_add_text(&card.words, summary->name);
    add_words(&card, "h3", "name");
    if (summary->profile) {
        add_profile_facts(&card, summary);
    } else {
        buffer_add_text(&card.words, summary->cause);
        add_words(&card, "p", "cause");
    }
    xml_finish(&card.xml);
    out->failed |= card.text.failed || card.words.failed;
    buffer_free(&card.text);
    buffer_free(&card.words);
}
