#include "starve.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* The linker sends our calls here. Its names for that are reserved ones, so they are labels. */
void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *old, size_t size) __asm__("__real_realloc");
char *real_strndup(const char *text, size_t size) __asm__("__real_strndup");
char *failing_strndup(const char *text, size_t size) __asm__("__wrap_strndup");
void *failing_malloc(size_t size) __asm__("__wrap_malloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *old, size_t size) __asm__("__wrap_realloc");

size_t allocations_until_failure;

__attribute__((constructor)) static void read_environment(void)
{
    const char *nth = getenv("FAIL_ALLOCATION");
    allocations_until_failure = nth ? strtoul(nth, NULL, 10) : 0;
}

/* What is allocated after this is not ours: gcov saves its counts then, and does not check. */
__attribute__((destructor)) static void stand_down(void)
{
    if (allocations_until_failure)
        fputs("no allocation failed\n", stderr);
    allocations_until_failure = 0;
}

static bool fails_now(void)
{
    return allocations_until_failure && --allocations_until_failure == 0;
}

void *failing_malloc(size_t size)
{
    return fails_now() ? NULL : real_malloc(size);
}

void *failing_calloc(size_t count, size_t size)
{
    return fails_now() ? NULL : real_calloc(count, size);
}

void *failing_realloc(void *old, size_t size)
{
    return fails_now() ? NULL : real_realloc(old, size);
}

char *failing_strndup(const char *text, size_t size)
{
    return fails_now() ? NULL : real_strndup(text, size);
}
