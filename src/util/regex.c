#include "util/regex.h"

#include <stdlib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { FREE_STEPS = 10000, STEPS_PER_BYTE = 200 };

struct regex {
    pcre2_code *code;
    bool is_bounded;
    char pattern[80]; /* Its start, for messages. */
};

static rk_status fail_pcre(const struct regex *regex, int code, rk_error *error)
{
    if (code == PCRE2_ERROR_NOMEMORY || code == PCRE2_ERROR_HEAP_FAILED)
        return fail_memory(error);
    PCRE2_UCHAR cause[160];
    pcre2_get_error_message(code, cause, sizeof cause);
    return fail_with(error, RK_ERROR_ARGUMENT, "pattern '%s': %s", regex->pattern, (char *)cause);
}

rk_status regex_compile(struct regex **regex, struct span pattern, rk_error *error)
{
    struct regex *made = calloc(1, sizeof *made);
    *regex = NULL;
    if (!made)
        return fail_memory(error);
    snprintf(made->pattern, sizeof made->pattern, "%.*s", SPAN_QUOTE(pattern));

    int code = 0;
    PCRE2_SIZE offset = 0;
    made->code = pcre2_compile((PCRE2_SPTR)pattern.at, pattern.size,
                               PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &code, &offset, NULL);
    if (made->code) {
        /* Where there is no JIT this does nothing, and matching is only slower. */
        pcre2_jit_compile(made->code, PCRE2_JIT_COMPLETE);
        *regex = made;
        return RK_OK;
    }
    rk_status status = fail_pcre(made, code, error);
    free(made);
    return status;
}

void regex_free(struct regex *regex)
{
    if (regex)
        pcre2_code_free(regex->code);
    free(regex);
}

void regex_bound_cost(struct regex *regex)
{
    regex->is_bounded = true;
}

/* Returns what pcre2_match() does. */
static int find_match(const struct regex *regex, struct span subject, pcre2_match_data *match)
{
    pcre2_match_context *bounds = regex->is_bounded ? pcre2_match_context_create(NULL) : NULL;
    if (!match || (regex->is_bounded && !bounds)) {
        pcre2_match_context_free(bounds);
        return PCRE2_ERROR_NOMEMORY;
    }
    size_t steps = FREE_STEPS + STEPS_PER_BYTE * subject.size;
    if (bounds)
        pcre2_set_match_limit(bounds, steps < UINT32_MAX ? (uint32_t)steps : UINT32_MAX);
    int code = pcre2_match(regex->code, (PCRE2_SPTR)subject.at, subject.size, 0, 0, match, bounds);
    /* The JIT's stack is small, and the interpreter's is not. */
    if (code == PCRE2_ERROR_JIT_STACKLIMIT)
        code = pcre2_match(regex->code, (PCRE2_SPTR)subject.at, subject.size, 0, PCRE2_NO_JIT,
                           match, bounds);
    pcre2_match_context_free(bounds);
    return code;
}

rk_status regex_test(const struct regex *regex, struct span subject, bool *matched, rk_error *error)
{
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    int code = find_match(regex, subject, match);
    pcre2_match_data_free(match);
    *matched = code >= 0;
    return code >= 0 || code == PCRE2_ERROR_NOMATCH ? RK_OK : fail_pcre(regex, code, error);
}

rk_status regex_test_whole(const struct regex *regex, struct span subject, bool *matched,
                           rk_error *error)
{
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    int code = match ? pcre2_match(regex->code, (PCRE2_SPTR)subject.at, subject.size, 0,
                                   PCRE2_ANCHORED | PCRE2_ENDANCHORED, match, NULL)
                     : PCRE2_ERROR_NOMEMORY;
    pcre2_match_data_free(match);
    *matched = code >= 0;
    return code >= 0 || code == PCRE2_ERROR_NOMATCH ? RK_OK : fail_pcre(regex, code, error);
}

rk_status regex_first_group(const struct regex *regex, struct span subject, struct span *group,
                            rk_error *error)
{
    pcre2_match_data *match = pcre2_match_data_create_from_pattern(regex->code, NULL);
    int code = find_match(regex, subject, match);
    *group = (struct span){0};
    if (code > 0) {
        const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(match);
        int first = code > 1;
        while (ends[2 * first] == PCRE2_UNSET)
            first++;
        *group = span_from(span_head(subject, ends[2 * first + 1]), ends[2 * first]);
    }
    pcre2_match_data_free(match);
    return code >= 0 || code == PCRE2_ERROR_NOMATCH ? RK_OK : fail_pcre(regex, code, error);
}

rk_status regex_replace(const struct regex *regex, struct span subject, struct span replacement,
                        struct buffer *out, rk_error *error)
{
    const uint32_t flags = PCRE2_NO_JIT | PCRE2_SUBSTITUTE_GLOBAL |
                           PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY;
    /* If the first try has too little room, it says how much the second needs. */
    PCRE2_SIZE size = subject.size + replacement.size + 1;
    int code = PCRE2_ERROR_NOMEMORY;
    for (int tries = 0; tries < 2 && code == PCRE2_ERROR_NOMEMORY; tries++) {
        if (!buffer_reserve(out, size))
            return fail_memory(error);
        code = pcre2_substitute(regex->code, (PCRE2_SPTR)subject.at, subject.size, 0, flags, NULL,
                                NULL, (PCRE2_SPTR)replacement.at, replacement.size,
                                (PCRE2_UCHAR *)out->at + out->size, &size);
    }
    if (code == PCRE2_ERROR_NOSUBSTRING)
        return fail_with(error, RK_ERROR_ARGUMENT, "pattern '%s' lacks a group that '%.*s' names",
                         regex->pattern, SPAN_QUOTE(replacement));
    if (code < 0)
        return fail_pcre(regex, code, error);
    out->size += size;
    return RK_OK;
}
