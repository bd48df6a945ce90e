#include "animation.h"

#include "gif.h"

#include <math.h>
#include <stdlib.h>
#include <webp/encode.h>
#include <webp/mux.h>

struct animation {
    const bake_job *job;
    int frames;
    WebPAnimEncoder *webp;
    gif_encoder *gif;
};

// When a frame starts, in ticks. Rounding the instants and not the lengths keeps the mean rate.
static int ticks_at(const animation *encoder, int frame, double ticks_per_second)
{
    const bake_job *job = encoder->job;
    const double fps = fmin(job->plan.fps, bake_max_fps(bake_kind_of(job->output)));
    return (int)fmin(round(frame * ticks_per_second / fps), 2e9);
}

static bool add_gif_frame(animation *encoder, bitmap *frame)
{
    const int delay =
        ticks_at(encoder, encoder->frames + 1, 100) - ticks_at(encoder, encoder->frames, 100);
    return gif_add(encoder->gif, frame, delay);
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
    if (bake_kind_of(job->output) == BAKE_GIF)
        encoder->gif = gif_create(job->width, job->height, job->output, error);
    else if (!start_webp(encoder))
        fail(encoder, error);
    if (encoder->gif || encoder->webp)
        return encoder;

    animation_destroy(encoder);
    return NULL;
}

void animation_destroy(animation *encoder)
{
    if (!encoder)
        return;
    gif_destroy(encoder->gif);
    WebPAnimEncoderDelete(encoder->webp);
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
    const fleck_text *bytes = gif_finish(encoder->gif);
    return bytes ? output_write(encoder->job->inputs, encoder->job->output, bytes->data,
                                bytes->size, error)
                 : fail(encoder, error);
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
