/* The only file that knows yajl. It parses a block of input into a queue of tokens, which the
 * cursor then takes one by one. */
#include "collapse/common/json.h"

#include "collapse/common/json_head.h"
#include "util/limits.h"

#include <setjmp.h>

#include <yajl/yajl_parse.h>

enum {
    BLOCK_SIZE = 64 * 1024,
    /* A frame of a call tree is an object in an array, and a format may wrap the tree. */
    DEEPEST_NESTING = 2 * LIMIT_DEPTH + 16
};

enum { TOKEN_KEY = JSON_ARRAY + 1, TOKEN_END };

struct token {
    uint32_t kind; /* One of the two above, or a json_kind. */
    uint32_t size; /* Its text follows that of the token before. */
};

struct allocation {
    void *at;
    size_t size;
};

struct json_parser {
    yajl_handle yajl;
    bool allows_sequence;
    VEC(struct allocation) allocations; /* All that yajl holds: a handful. */
    jmp_buf out_of_memory;

    VEC(struct token) tokens;
    struct buffer texts;
    size_t tokens_taken;
    size_t text_taken;
    struct buffer key;

    uint64_t offset; /* Bytes and line ends before the place that yajl has reached. */
    uint64_t line_ends;
    char complaint[128]; /* What yajl found wrong there. */
    rk_status status;
};

/* yajl uses memory without checking that it got any, so a failure has to jump out of it. */
static void *reallocate(void *context, void *old, size_t size)
{
    struct json_parser *parser = context;
    size_t i = 0;
    while (i < parser->allocations.count && parser->allocations.at[i].at != old)
        i++;
    if (!vec_extend(&parser->allocations, i + 1))
        longjmp(parser->out_of_memory, 1);
    struct allocation *allocation = &parser->allocations.at[i];
    if (size > allocation->size) {
        size = MAX(size, 2 * allocation->size); /* yajl grows its stack in fixed steps. */
        void *grown = realloc(old, size);
        if (!grown)
            longjmp(parser->out_of_memory, 1);
        *allocation = (struct allocation){grown, size};
    }
    return allocation->at;
}

static void *allocate(void *context, size_t size)
{
    return reallocate(context, NULL, size);
}

/* yajl frees nothing but its one error message before the end, when free_parser() frees it all. */
static void release_later(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

static void free_parser(struct json_parser *parser)
{
    for (size_t i = 0; i < parser->allocations.count; i++)
        free(parser->allocations.at[i].at);
    vec_free(&parser->allocations);
    vec_free(&parser->tokens);
    buffer_free(&parser->texts);
    buffer_free(&parser->key);
}

static int queue(struct json_parser *parser, uint32_t kind, const void *text, size_t size)
{
    buffer_add(&parser->texts, (struct span){text, size});
    return !parser->texts.failed && vec_push(&parser->tokens, (struct token){kind, (uint32_t)size});
}

static int on_null(void *parser)
{
    return queue(parser, JSON_LITERAL, "", 0);
}

static int on_boolean(void *parser, int value)
{
    (void)value;
    return on_null(parser);
}

static int on_number(void *parser, const char *text, size_t size)
{
    return queue(parser, JSON_NUMBER, text, size);
}

static int on_string(void *parser, const unsigned char *text, size_t size)
{
    return queue(parser, JSON_STRING, text, size);
}

static int on_key(void *parser, const unsigned char *text, size_t size)
{
    return queue(parser, TOKEN_KEY, text, size);
}

static int on_object(void *parser)
{
    return queue(parser, JSON_OBJECT, "", 0);
}

static int on_array(void *parser)
{
    return queue(parser, JSON_ARRAY, "", 0);
}

static int on_end(void *parser)
{
    return queue(parser, TOKEN_END, "", 0);
}

static const yajl_callbacks CALLBACKS = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_end,
    .yajl_start_array = on_array,
    .yajl_end_array = on_end,
};

static void pass_over(struct json_parser *parser, struct span bytes)
{
    parser->offset += bytes.size;
    for (size_t i = 0; i < bytes.size; i++)
        parser->line_ends += bytes.at[i] == '\n';
}

/* yajl is never told that the input has ended, so a number that was cut short is no token. */
static bool run_yajl(struct json_parser *parser, struct span block)
{
    if (!parser->yajl) {
        yajl_alloc_funcs memory = {allocate, reallocate, release_later, parser};
        parser->yajl = yajl_alloc(&CALLBACKS, &memory, parser);
        yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
        yajl_config(parser->yajl, yajl_allow_multiple_values, parser->allows_sequence);
    }
    yajl_status status = yajl_parse(parser->yajl, (const unsigned char *)block.at, block.size);
    if (status == yajl_status_error) {
        struct span message = span_of((const char *)yajl_get_error(parser->yajl, 0, NULL, 0));
        message = span_trim(message);
        span_strip_suffix(&message, ".");
        snprintf(parser->complaint, sizeof parser->complaint, "%.*s", SPAN_QUOTE(message));
        block = span_head(block, yajl_get_bytes_consumed(parser->yajl));
    }
    pass_over(parser, block);
    return status != yajl_status_client_canceled;
}

/* Returns false when memory runs out. */
static bool parse_block(struct json_parser *parser, struct span block)
{
    if (setjmp(parser->out_of_memory))
        return false;
    return run_yajl(parser, block);
}

/* Leaves the queue empty only where the text ends or is invalid. yajl scans an unfinished token
 * again with each block, so the blocks double until it ends. */
static rk_status refill(struct json_parser *parser, struct reading *reading)
{
    parser->tokens.count = parser->tokens_taken = parser->text_taken = 0;
    buffer_clear(&parser->texts);
    TRY(profile_check(reading->profile, reading->error));
    for (size_t size = BLOCK_SIZE; !parser->tokens.count && !parser->complaint[0]; size *= 2) {
        if (size > MIB(LIMIT_LINE_MIB))
            return fail_with(reading->error, RK_ERROR_LIMIT,
                             "a JSON value is longer than the limit of %d MiB", LIMIT_LINE_MIB);
        struct span block = {0};
        TRY(input_peek(reading->input, size, &block, reading->error));
        block = span_head(block, size);
        if (!block.size)
            break;
        if (!parse_block(parser, block))
            return fail_memory(reading->error);
        input_skip(reading->input, block.size);
    }
    return RK_OK;
}

/* Whether there is a token to take. */
static bool has_token(struct json *json)
{
    struct json_parser *parser = json->parser;
    if (json->is_broken || parser->tokens_taken < parser->tokens.count)
        return !json->is_broken;
    parser->status = refill(parser, json->reading);
    json->is_broken = parser->status != RK_OK || !parser->tokens.count;
    return !json->is_broken;
}

/* Returns whether the token is a value or starts one. If so, the cursor is on it. */
static bool take_token(struct json *json)
{
    struct json_parser *parser = json->parser;
    struct token token = parser->tokens.at[parser->tokens_taken++];
    struct span text = {buffer_span(&parser->texts).at + parser->text_taken, token.size};
    parser->text_taken += token.size;
    if (token.kind == TOKEN_END) {
        json->depth--;
        return false;
    }
    if (token.kind == TOKEN_KEY) {
        /* A copy, since its value may be in the next block. */
        buffer_clear(&parser->key);
        buffer_add(&parser->key, text);
        profile_allocated(json->reading->profile, !parser->key.failed);
        json->key = buffer_span(&parser->key);
        return false;
    }
    json->kind = token.kind;
    json->text = text;
    json->depth += token.kind == JSON_OBJECT || token.kind == JSON_ARRAY;
    if (json->depth > DEEPEST_NESTING)
        reading_allows_depth(json->reading, json->depth);
    return true;
}

bool json_next(struct json *json, size_t container)
{
    while (container && json->depth >= container && has_token(json)) {
        bool is_directly_inside = json->depth == container;
        if (take_token(json) && is_directly_inside)
            return true;
    }
    return false;
}

int64_t json_integer(const struct json *json, int64_t otherwise)
{
    struct decimal value;
    return decimal_parse(json->text, &value) || value.scale ? otherwise : value.digits;
}

static void report_ending(const struct json *json, enum json_kind outermost)
{
    const struct json_parser *parser = json->parser;
    struct reading *reading = json->reading;
    uint64_t line = parser->line_ends + 1;
    /* Tracers that append records as they go are allowed to leave the array open. */
    bool is_left_open = !parser->complaint[0] && json->depth == 1 && outermost == JSON_ARRAY;
    reading->profile->is_cut_off |= json->depth && !is_left_open;
    if (parser->complaint[0] && !json->depth)
        damage_add(&reading->damage, line, "more text follows the end of the JSON");
    else if (parser->complaint[0])
        damage_add(&reading->damage, line, "the rest is not JSON, from byte %ju (%s)",
                   (uintmax_t)parser->offset, parser->complaint);
    else if (is_left_open)
        reading_note(reading, "the JSON array is not closed, so records after byte %ju may be lost",
                     (uintmax_t)parser->offset);
    else if (json->depth)
        damage_add(&reading->damage, line, "the JSON is cut off after byte %ju, inside a record",
                   (uintmax_t)parser->offset);
}

static rk_status read_document(struct json *json, json_read_fn *read, void *context)
{
    struct reading *reading = json->reading;
    struct span start = {0};
    TRY(input_peek(reading->input, BLOCK_SIZE, &start, reading->error));
    size_t preamble = json_start(span_head(start, BLOCK_SIZE));
    if (preamble == SPAN_NOT_FOUND)
        return fail_with(reading->error, RK_ERROR_DATA, "it does not start with JSON records");
    pass_over(json->parser, span_head(start, preamble));
    input_skip(reading->input, preamble);

    if (has_token(json) && take_token(json)) {
        enum json_kind outermost = json->kind;
        read(json, context);
        while (has_token(json))
            if (take_token(json) && json->depth == 1 && json->kind == JSON_OBJECT)
                read(json, context);
        report_ending(json, outermost);
    }
    TRY(json->parser->status);
    return reading_status(reading);
}

static rk_status read_input(struct reading *reading, bool allows_sequence, json_read_fn *read,
                            void *context)
{
    struct json_parser parser = {.allows_sequence = allows_sequence};
    struct json json = {.reading = reading, .parser = &parser};
    rk_status status = read_document(&json, read, context);
    free_parser(&parser);
    return status;
}

rk_status json_read(struct reading *reading, json_read_fn *read, void *context)
{
    return read_input(reading, false, read, context);
}

rk_status json_read_each(struct reading *reading, json_read_fn *read, void *context)
{
    return read_input(reading, true, read, context);
}

rk_status json_peek_key(struct reading *reading, const char *key, bool *is_found)
{
    struct span start = {0};
    TRY(input_peek(reading->input, BLOCK_SIZE, &start, reading->error));
    *is_found = json_has_key(span_head(start, BLOCK_SIZE), 1, key);
    return RK_OK;
}
