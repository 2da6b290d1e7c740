/* What the unit tests share. Each helper fails the test if the library call fails. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "util/buffer.h"

#include <rekindle/rekindle.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* A list of strings that ends in NULL, for options. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

#define READ_WITH(...) (&(rk_collapse_options){.version = RK_COLLAPSE_OPTIONS_VERSION, __VA_ARGS__})
#define FILTER_WITH(...) (&(rk_filter_options){.version = RK_FILTER_OPTIONS_VERSION, __VA_ARGS__})
#define LAYOUT_WITH(...) (&(rk_layout_options){.version = RK_LAYOUT_OPTIONS_VERSION, __VA_ARGS__})
#define EXPORT_WITH(...) (&(rk_export_options){.version = RK_EXPORT_OPTIONS_VERSION, __VA_ARGS__})

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        rk_error error = {0};                                                                      \
        if ((call) != RK_OK)                                                                       \
            fail_msg("%s", error.message);                                                         \
    } while (0)

void assert_contains(const char *text, const char *part);

/* The caller frees the profile. The input is called "input" in messages. */
rk_profile *read_bytes(struct span bytes, const rk_collapse_options *options);
rk_profile *read_text(const char *text, const rk_collapse_options *options);

/* The bytes of a file, named from the top of the source tree. The caller frees the buffer. */
struct buffer load_file(const char *path);

/* What rk_export() writes. The caller frees the buffer. */
struct buffer exported(const rk_profile *profile, const rk_export_options *options);

void assert_folded(const rk_profile *profile, const char *expected);
void assert_reads_as(const char *text, const rk_collapse_options *options, const char *expected);
void assert_refused(const char *text, const rk_collapse_options *options, rk_status status,
                    const char *part_of_message);
void assert_noted(const rk_profile *profile, const char *part_of_note);

/* What rk_render() writes of a profile. The caller frees the buffer. */
struct buffer rendered(const rk_profile *profile, const rk_layout_options *layout,
                       rk_image_format format);

/* Calls `visit` with the bytes of each file in a folder of the source tree, but for the expected
 * outputs. Returns how many there were. */
size_t for_each_file(const char *folder, void (*visit)(struct span bytes, const void *context),
                     const void *context);

/* The next number below `bound` of the sequence that a seed starts. */
uint32_t random_below(uint64_t *seed, uint32_t bound);

#endif
