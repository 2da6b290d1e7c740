#include "render/render.h"

#include "util/deflate.h"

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
    const rk_render_options defaults = rk_render_options_default();
    options = options ? options : &defaults;
    TRY(check_version(options->version, 1, error));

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
