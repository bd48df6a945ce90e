#include "animation.h"

#include <gif_lib.h>
#include <libimagequant.h>
#include <math.h>
#include <stdlib.h>
#include <webp/encode.h>
#include <webp/mux.h>

struct animation {
    const bake_job *job;
    int frames;
    WebPAnimEncoder *webp;
    GifFileType *gif;
    fleck_text gif_bytes;
    uint8_t *indices;
};

// When a frame starts, in ticks. Rounding the instants and not the lengths keeps the mean rate.
static int ticks_at(const animation *encoder, int frame, double ticks_per_second)
{
    const bake_job *job = encoder->job;
    const double fps = fmin(job->plan.fps, bake_max_fps(bake_kind_of(job->output)));
    return (int)fmin(round(frame * ticks_per_second / fps), 2e9);
}

static int write_gif_bytes(GifFileType *gif, const GifByteType *bytes, int size)
{
    fleck_text *written = gif->UserData;
    fleck_text_append(written, bytes, (size_t)size);
    return written->failed ? 0 : size;
}

static bool start_gif(animation *encoder)
{
    const bake_job *job = encoder->job;
    encoder->indices = malloc((size_t)job->width * (size_t)job->height);
    GifFileType *gif =
        encoder->indices ? EGifOpen(&encoder->gif_bytes, write_gif_bytes, NULL) : NULL;
    encoder->gif = gif;
    if (!gif)
        return false;

    static const char looping[] = "NETSCAPE2.0";
    static const uint8_t forever[] = {1, 0, 0};
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, job->width, job->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, sizeof looping - 1, looping) &&
           EGifPutExtensionBlock(gif, sizeof forever, forever) && EGifPutExtensionTrailer(gif);
}

// A GIF's pixel is there or not, so partial alpha becomes a pattern of pixels.
static void dither_alpha(bitmap *frame)
{
    static const uint8_t bayer[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    uint8_t *alpha = frame->pixels + 3;
    for (int row = 0; row < frame->height; row++)
        for (int column = 0; column < frame->width; column++, alpha += 4)
            *alpha = *alpha >= bayer[row & 3][column & 3] * 16 + 8 ? 255 : 0;
}

static bool add_indexed(animation *encoder, const liq_palette *palette)
{
    const int width = encoder->job->width, height = encoder->job->height;
    const int delay =
        ticks_at(encoder, encoder->frames + 1, 100) - ticks_at(encoder, encoder->frames, 100);
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_BACKGROUND,
                                    .DelayTime = FLECK_CLAMP(delay, 2, UINT16_MAX),
                                    .TransparentColor = NO_TRANSPARENT_COLOR};
    GifColorType colors[256] = {{0}};
    for (unsigned i = 0; i < palette->count; i++) {
        const liq_color *color = &palette->entries[i];
        colors[i] = (GifColorType){color->r, color->g, color->b};
        if (color->a == 0)
            control.TransparentColor = (int)i;
    }

    const int bits = GifBitSize((int)palette->count);
    const ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors};
    GifByteType extension[4];
    EGifGCBToExtension(&control, extension);
    return EGifPutExtension(encoder->gif, GRAPHICS_EXT_FUNC_CODE, sizeof extension, extension) &&
           EGifPutImageDesc(encoder->gif, 0, 0, width, height, false, &map) &&
           EGifPutLine(encoder->gif, encoder->indices, width * height);
}

// Each frame has its own palette.
static bool add_gif_frame(animation *encoder, bitmap *frame)
{
    dither_alpha(frame);
    liq_attr *quantizer = liq_attr_create();
    if (!quantizer)
        return false;
    liq_image *image =
        liq_image_create_rgba(quantizer, frame->pixels, frame->width, frame->height, 0);
    liq_result *result = NULL;
    bool added = image && liq_image_quantize(image, quantizer, &result) == LIQ_OK &&
                 liq_set_dithering_level(result, 0.5F) == LIQ_OK &&
                 liq_write_remapped_image(result, image, encoder->indices,
                                          (size_t)frame->width * (size_t)frame->height) == LIQ_OK &&
                 add_indexed(encoder, liq_get_palette(result));
    if (result)
        liq_result_destroy(result);
    if (image)
        liq_image_destroy(image);
    liq_attr_destroy(quantizer);
    return added;
}

static bool start_webp(animation *encoder)
{
    WebPAnimEncoderOptions options;
    if (!WebPAnimEncoderOptionsInit(&options))
        return false;
    options.anim_params.bgcolor = 0;

    // Between lossy frames it skips the blocks that change little, so a slow fade would leave
    // blots.
    if (encoder->job->quality < 100)
        options.kmax = 1;
    encoder->webp = WebPAnimEncoderNew(encoder->job->width, encoder->job->height, &options);
    return encoder->webp != NULL;
}

static bool add_webp_frame(animation *encoder, const bitmap *frame)
{
    WebPConfig config;
    WebPPicture image;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&image))
        return false;
    config.lossless = encoder->job->quality >= 100;
    config.quality = config.lossless ? 50 : (float)encoder->job->quality; // lossless: the effort
    config.use_sharp_yuv = 1;
    image.use_argb = 1;
    image.width = frame->width;
    image.height = frame->height;
    bool added = WebPPictureImportRGBA(&image, frame->pixels, frame->width * 4) &&
                 WebPAnimEncoderAdd(encoder->webp, &image, ticks_at(encoder, encoder->frames, 1000),
                                    &config);
    WebPPictureFree(&image);
    return added;
}

static bool fail(const animation *encoder, fleck_error *error)
{
    return fleck_fail(error, FLECK_ERROR_FILE, encoder->job->output, NULL,
                      "cannot encode it at %dx%d: %s", encoder->job->width, encoder->job->height,
                      encoder->webp ? WebPAnimEncoderGetError(encoder->webp)
                                    : "too large, or out of memory");
}

bool animation_check_webp_size(const bake_job *job, fleck_error *error)
{
    if (job->width <= WEBP_MAX_DIMENSION && job->height <= WEBP_MAX_DIMENSION)
        return true;
    return fleck_fail(error, FLECK_ERROR_INVALID, job->output, NULL,
                      "the frames are %dx%d, and a WebP is at most %d pixels a side", job->width,
                      job->height, WEBP_MAX_DIMENSION);
}

animation *animation_create(const bake_job *job, fleck_error *error)
{
    animation *encoder = calloc(1, sizeof *encoder);
    if (!encoder) {
        fleck_fail_memory(error, job->output);
        return NULL;
    }
    encoder->job = job;
    bool started = bake_kind_of(job->output) == BAKE_GIF ? start_gif(encoder) : start_webp(encoder);
    if (started)
        return encoder;

    fail(encoder, error);
    animation_destroy(encoder);
    return NULL;
}

void animation_destroy(animation *encoder)
{
    if (!encoder)
        return;
    if (encoder->gif)
        EGifCloseFile(encoder->gif, NULL);
    WebPAnimEncoderDelete(encoder->webp);
    fleck_text_free(&encoder->gif_bytes);
    free(encoder->indices);
    free(encoder);
}

bool animation_add(animation *encoder, bitmap *frame, fleck_error *error)
{
    bool added = encoder->webp ? add_webp_frame(encoder, frame) : add_gif_frame(encoder, frame);
    encoder->frames++;
    return added || fail(encoder, error);
}

static bool save_gif(animation *encoder, fleck_error *error)
{
    const bool closed = EGifCloseFile(encoder->gif, NULL) && !encoder->gif_bytes.failed;
    encoder->gif = NULL;
    if (!closed)
        return fail(encoder, error);

    const fleck_text *bytes = &encoder->gif_bytes;
    return output_write(encoder->job->inputs, encoder->job->output, bytes->data, bytes->size,
                        error);
}

static bool save_webp(animation *encoder, fleck_error *error)
{
    WebPData data = {0};
    const int end = ticks_at(encoder, encoder->frames, 1000);
    if (!WebPAnimEncoderAdd(encoder->webp, NULL, end, NULL) ||
        !WebPAnimEncoderAssemble(encoder->webp, &data))
        return fail(encoder, error);

    bool saved =
        output_write(encoder->job->inputs, encoder->job->output, data.bytes, data.size, error);
    WebPDataClear(&data);
    return saved;
}

bool animation_save(animation *encoder, fleck_error *error)
{
    return encoder->webp ? save_webp(encoder, error) : save_gif(encoder, error);
}
