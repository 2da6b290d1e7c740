/* Finding every place of one byte in a short run at once. Where matches are a few bytes apart,
 * that is much faster than memchr(), which starts again for each. */
#ifndef UTIL_BYTE_MASK_H
#define UTIL_BYTE_MASK_H

#include "util/span.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { MASK_BYTES = 64 };

/* Bit N is set if byte N is `wanted`, for the first MASK_BYTES of the text. */
static inline uint64_t byte_mask(struct span text, char wanted)
{
    uint64_t mask = 0;
    size_t at = 0;
    text = span_head(text, MASK_BYTES);
#ifdef __SSE2__
    for (; at + sizeof(__m128i) <= text.size; at += sizeof(__m128i)) {
        __m128i bytes = _mm_loadu_si128((const void *)(text.at + at));
        mask |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted))) << at;
    }
#endif
    for (; at < text.size; at++)
        mask |= (uint64_t)(text.at[at] == wanted) << at;
    return mask;
}

#endif
