/* zstd, through libzstd where the build has it. Unlike libarchive, that can be told to accept the
 * windows of `zstd --long`. Frames that follow each other are one stream. */
#include "collapse/input/input.h"

#include "util/vec.h"

bool starts_zstd(struct span start)
{
    bool is_skippable = start.size && (start.at[0] & 0xf0) == 0x50 &&
                        span_starts(span_from(start, 1), "\x2a\x4d\x18");
    return is_skippable || span_starts(start, "\x28\xb5\x2f\xfd");
}

#if HAVE_ZSTD

#include <zstd.h>
#include <zstd_errors.h>

struct zstd {
    ZSTD_DCtx *context;
    bool is_between_frames;
};

static rk_status open_zstd(struct input *input, rk_error *error)
{
    struct zstd *zstd = input->state;
    zstd->context = ZSTD_createDCtx();
    if (!zstd->context)
        return fail_memory(error);
    ZSTD_DCtx_setParameter(zstd->context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return RK_OK;
}

static rk_status read_zstd(struct input *input, char *bytes, size_t size, size_t *stored,
                           rk_error *error)
{
    struct zstd *zstd = input->state;
    ZSTD_outBuffer out = {.size = size};
    out.dst = bytes;
    while (!out.pos) {
        struct span packed = {0};
        TRY(zstd->is_between_frames ? input_skip_padding(input->below, &packed, error)
                                    : input_peek(input->below, 1, &packed, error));
        if (zstd->is_between_frames && !packed.size)
            break;
        ZSTD_inBuffer in = {packed.at, packed.size, 0};
        size_t result = ZSTD_decompressStream(zstd->context, &out, &in);
        input_skip(input->below, in.pos);
        zstd->is_between_frames = result == 0;
        if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
            return fail_memory(error);
        if (ZSTD_isError(result) || (result && !packed.size && !out.pos))
            return fail_with(error, RK_ERROR_DATA, "the compressed data is damaged: %s",
                             ZSTD_isError(result) ? ZSTD_getErrorName(result) : "it is cut short");
    }
    *stored = out.pos;
    return RK_OK;
}

static void close_zstd(struct input *input)
{
    struct zstd *zstd = input->state;
    ZSTD_freeDCtx(zstd->context);
}

const struct layer zstd_layer = {.claims = starts_zstd,
                                 .open = open_zstd,
                                 .read = read_zstd,
                                 .close = close_zstd,
                                 .state_size = sizeof(struct zstd)};

#endif
