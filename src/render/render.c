#include "render/render.h"

#include "util/deflate.h"
#include "util/options.h"
#include "util/stream.h"

static const rk_render_options DEFAULTS = {.version = RK_RENDER_OPTIONS_VERSION};
static const struct options_type OPTIONS = {
    &DEFAULTS, sizeof DEFAULTS, {END_OF(rk_render_options, thumbnail)}};

rk_status rk_render_options_init(rk_render_options *options, unsigned version)
{
    return options_init(&OPTIONS, options, version);
}

static void render_svgz(const rk_picture *picture, struct buffer *out)
{
    struct buffer svg = {0};
    render_svg(picture, false, &svg);
    buffer_add_gzipped(out, buffer_span(&svg));
    out->failed |= svg.failed;
    buffer_free(&svg);
}

rk_status rk_render(const rk_picture *picture, FILE *out, const rk_render_options *options,
                    rk_error *error)
{
    rk_render_options copy;
    TRY(options_copy(&OPTIONS, &copy, options, error));
    options = &copy;
    TRY(check_enum((int)copy.format, RK_IMAGE_PDF, "rk_image_format", error));

    struct buffer bytes = {0};
    rk_status status = RK_OK;
    if (options->format == RK_IMAGE_PNG || options->format == RK_IMAGE_PDF)
        status = render_cairo(picture, options, &bytes, error);
    else if (options->format == RK_IMAGE_SVGZ)
        render_svgz(picture, &bytes);
    else
        render_svg(picture, options->format == RK_IMAGE_HTML, &bytes);
    if (status == RK_OK)
        return write_and_free(&bytes, out, error);
    buffer_free(&bytes);
    return status;
}

rk_status rk_render_stream(const rk_picture *picture, rk_write_fn *write, void *context,
                           const rk_render_options *options, rk_error *error)
{
    struct stream stream;
    TRY(stream_open(&stream, write, context, error));
    return stream_close(&stream, rk_render(picture, stream.file, options, error), error);
}
