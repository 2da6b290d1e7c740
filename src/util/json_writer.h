/* Writing JSON. A zeroed writer is empty, and puts in the commas itself. Each `key` is the name of
 * the member, or NULL inside an array or at the top. */
#ifndef UTIL_JSON_WRITER_H
#define UTIL_JSON_WRITER_H

#include "util/number.h"

struct json_writer {
    struct buffer text;
    int depth;
    int indented_depth; /* Members this deep or less get a line each. */
    bool needs_comma;
};

/* `bracket` is one of "{[" and then one of "}]". */
void json_open(struct json_writer *json, const char *key, char bracket);
void json_close(struct json_writer *json, char bracket);

/* Bytes that are not UTF-8 become U+FFFD. "<" is escaped, so that the text is safe in HTML. */
void json_string(struct json_writer *json, const char *key, struct span value);
void json_text(struct json_writer *json, const char *key, const char *value);

void json_decimal(struct json_writer *json, const char *key, struct decimal value);

/* Rounded to six places. */
void json_number(struct json_writer *json, const char *key, double value);
void json_bool(struct json_writer *json, const char *key, bool value);

#endif
