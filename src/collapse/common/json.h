/* JSON as a stream, with a cursor that a reader moves over the values it wants:
 *
 *     for (size_t object = json_object(json); json_next(json, object);)
 *         if (json_key_is(json, "name"))
 *             use(json->text);
 *
 * Whatever it does not enter is skipped. Where the text is cut off or invalid, that is counted as
 * damage and every loop ends, so the reader goes on with what came before. */
#ifndef COLLAPSE_COMMON_JSON_H
#define COLLAPSE_COMMON_JSON_H

#include "collapse/reading.h"

enum json_kind { JSON_LITERAL, JSON_NUMBER, JSON_STRING, JSON_OBJECT, JSON_ARRAY };

/* The value under the cursor. Its spans are lent until the cursor moves. */
struct json {
    struct reading *reading;
    enum json_kind kind;
    struct span key;  /* If it is a member of an object. */
    struct span text; /* Of a number or a string, and otherwise empty. */
    size_t depth;     /* How many objects and arrays are open, this one included. */
    bool is_broken;   /* The text has given out, so the record being read is not whole. */
    struct json_parser *parser;
};

typedef void json_read_fn(struct json *json, void *context);

/* Calls `read` with the cursor on the input's outermost value. */
rk_status json_read(struct reading *reading, json_read_fn *read, void *context);

/* The same for input that is a sequence of objects. It calls `read` on each. */
rk_status json_read_each(struct reading *reading, json_read_fn *read, void *context);

/* Sets whether the input starts with JSON that has this key in its outermost object. */
rk_status json_peek_key(struct reading *reading, const char *key, bool *is_found);

/* The value under the cursor, for json_next(). If it is of another kind, it has no content. */
static inline size_t json_object(const struct json *json)
{
    return json->kind == JSON_OBJECT ? json->depth : 0;
}

static inline size_t json_array(const struct json *json)
{
    return json->kind == JSON_ARRAY ? json->depth : 0;
}

/* Moves to the next value directly inside an object or array. False when there is none. */
bool json_next(struct json *json, size_t container);

static inline bool json_key_is(const struct json *json, const char *key)
{
    return span_is(json->key, key);
}

/* The value as a string of the profile. */
static inline string_id json_string(const struct json *json)
{
    return symbols_add_string(&json->reading->profile->symbols, json->text);
}

/* The value, quoted or not, if it is a whole number, and else `otherwise`. */
int64_t json_integer(const struct json *json, int64_t otherwise);

#endif
