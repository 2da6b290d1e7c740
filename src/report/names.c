#include "report/names.h"

/* Whatever matches is removed. In a pattern, \K keeps all that precedes it. */
static const char MARKS[] =
    /* A JIT tier or an inlining mark, as flame graphs and V8's perf maps write them. */
    "_\\[[ji01]\\]$"
    "|^(?:JS|LazyCompile|Function|Script|Eval):\\K[*~^+]'?"
    /* The copies that GCC and Clang make of a function, and Rust's hashes. */
    "|\\.(?:(?:isra|constprop|part|cold|lto_priv|llvm|__uniq|specialized)\\.\\d+|cold|localalias)"
    "(?=\\.|_\\[|$)"
    "| \\[clone \\.[^]]*\\]"
    "|::h[0-9a-f]{16}(?=\\.|_\\[|$)"
    /* The classes that a JVM numbers as it generates them. */
    "|\\$\\$Lambda\\K(?:[$/._](?:0x[0-9a-f]+|\\d+))+"
    "|[/.]0x[0-9a-f]{8,}(?=[.:;])"
    "|(?:GeneratedMethodAccessor|GeneratedConstructorAccessor|\\$Proxy)\\K\\d+"
    /* The line that a named function was running, in py-spy's "name (file:line)". */
    "|^\\w[^(]* \\([^():]*\\K:\\d+(?=\\)$)";

static const char POSITIONS[] =
    /* A line, and perhaps a column, after a file's name. */
    "[A-Za-z_>\\]]:\\K\\d+(?::\\d+)?(?=\\)?$)"
    /* The lambdas and anonymous classes of Java, then those of C++, Rust, Go and C#. */
    "|lambda\\$\\w+\\$\\K\\d+"
    "|\\w\\$\\K\\d+(?=[.:$;])"
    "|#\\K\\d+(?=\\})"
    "|(?:\\$_|'lambda)\\K\\d+"
    "|\\.(?:func|gowrap|deferwrap)\\K\\d+(?:\\.\\d+)*"
    "|>b__\\K\\d+(?:_\\d+)?";

void names_free(struct names *names)
{
    intern_free(&names->texts);
    vec_free(&names->parts);
    regex_free(names->marks);
    regex_free(names->positions);
    buffer_free(&names->scratch);
}

/* Replaces the id of a text with that of what the pattern leaves of it, if it leaves anything. */
static rk_status remove_matches(struct names *names, const struct regex *pattern, uint32_t *id,
                                rk_error *error)
{
    struct span text = intern_key(&names->texts, *id);
    bool matches = false;
    TRY(regex_test(pattern, text, &matches, error));
    if (!matches)
        return RK_OK;
    buffer_clear(&names->scratch);
    TRY(regex_replace(pattern, text, SPAN(""), &names->scratch, error));
    if (names->scratch.size)
        *id = intern_add(&names->texts, buffer_span(&names->scratch));
    return names->texts.failed ? fail_memory(error) : RK_OK;
}

/* The first number that `name` has and its family lacks. */
static uint64_t first_position(struct span name, struct span family)
{
    size_t at = 0;
    while (at < family.size && name.at[at] == family.at[at])
        at++;
    uint64_t position = 0;
    for (; at < name.size && is_digit(name.at[at]); at++)
        position = position * 10 + (uint64_t)(name.at[at] - '0');
    return position;
}

rk_status names_add(struct names *names, struct span spelling, uint32_t *id, rk_error *error)
{
    *id = intern_add(&names->texts, spelling);
    if (names->texts.failed || !vec_extend(&names->parts, (size_t)*id + 1))
        return fail_memory(error);
    if (names->parts.at[*id].plain)
        return RK_OK;
    if (!names->marks)
        TRY(regex_compile(&names->marks, span_of(MARKS), error));
    if (!names->positions)
        TRY(regex_compile(&names->positions, span_of(POSITIONS), error));

    struct name_parts parts = {.plain = *id};
    TRY(remove_matches(names, names->marks, &parts.plain, error));
    parts.family = parts.plain;
    TRY(remove_matches(names, names->positions, &parts.family, error));
    parts.position = first_position(intern_key(&names->texts, parts.plain),
                                    intern_key(&names->texts, parts.family));
    names->parts.at[*id] = parts;
    return RK_OK;
}
