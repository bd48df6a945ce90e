#include "animation.h"

#include "core/base/support.h"
#include "fleck/file.h"

#include <cgif.h>
#include <libimagequant.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <webp/encode.h>
#include <webp/mux.h>

struct animation {
    const bake_job *job;
    int frames;
    WebPAnimEncoder *webp;
    CGIF *gif;
    FILE *stream; // the GIF's bytes, in memory
    char *bytes;
    size_t size;
    uint8_t *indices;
};

// When a frame starts, in ticks. Rounding the instants and not the lengths keeps the mean rate.
static int ticks_at(const animation *film, int frame, double ticks_a_second, double max_fps)
{
    return (int)fmin(round(frame * ticks_a_second / fmin(film->job->stage.fps, max_fps)), 2e9);
}

static int write_gif_bytes(void *stream, const uint8_t *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size ? 0 : -1;
}

static bool start_gif(animation *film)
{
    const bake_job *job = film->job;
    film->stream = open_memstream(&film->bytes, &film->size);
    film->indices = malloc((size_t)job->width * (size_t)job->height);
    CGIF_Config config = {.attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE,
                          .width = (uint16_t)job->width,
                          .height = (uint16_t)job->height,
                          .pWriteFn = write_gif_bytes,
                          .pContext = film->stream};
    film->gif = film->stream && film->indices ? cgif_newgif(&config) : NULL;
    return film->gif != NULL;
}

// A GIF's pixel is there or not, so a share of alpha becomes a share of the pixels.
static void dither_alpha(picture *frame)
{
    static const uint8_t bayer[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    uint8_t *alpha = frame->pixels + 3;
    for (int row = 0; row < frame->height; row++)
        for (int column = 0; column < frame->width; column++, alpha += 4)
            *alpha = *alpha >= bayer[row & 3][column & 3] * 16 + 8 ? 255 : 0;
}

static bool add_indexed(animation *film, const liq_palette *palette)
{
    uint8_t colors[256][3];
    int delay = ticks_at(film, film->frames + 1, 100, GIF_MAX_FPS) -
                ticks_at(film, film->frames, 100, GIF_MAX_FPS);
    CGIF_FrameConfig config = {.pLocalPalette = colors[0],
                               .pImageData = film->indices,
                               .attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE,
                               .delay = (uint16_t)FLECK_CLAMP(delay, 2, UINT16_MAX),
                               .numLocalPaletteEntries = (uint16_t)palette->count};
    for (unsigned i = 0; i < palette->count; i++) {
        const liq_color *color = &palette->entries[i];
        colors[i][0] = color->r;
        colors[i][1] = color->g;
        colors[i][2] = color->b;
        if (color->a == 0) {
            config.attrFlags |= CGIF_FRAME_ATTR_HAS_ALPHA;
            config.transIndex = (uint8_t)i;
        }
    }
    return cgif_addframe(film->gif, &config) == CGIF_OK;
}

// Each frame has its own palette.
static bool add_gif_frame(animation *film, picture *frame)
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
                 liq_write_remapped_image(result, image, film->indices,
                                          (size_t)frame->width * (size_t)frame->height) == LIQ_OK &&
                 add_indexed(film, liq_get_palette(result));
    if (result)
        liq_result_destroy(result);
    if (image)
        liq_image_destroy(image);
    liq_attr_destroy(quantizer);
    return added;
}

static bool start_webp(animation *film)
{
    WebPAnimEncoderOptions options;
    if (!WebPAnimEncoderOptionsInit(&options))
        return false;
    options.anim_params.bgcolor = 0;
    film->webp = WebPAnimEncoderNew(film->job->width, film->job->height, &options);
    return film->webp != NULL;
}

static bool add_webp_frame(animation *film, const picture *frame)
{
    WebPConfig config;
    WebPPicture image;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&image))
        return false;
    config.lossless = film->job->quality >= 100;
    config.quality = config.lossless ? 50 : (float)film->job->quality; // lossless: the effort
    config.use_sharp_yuv = 1;
    image.use_argb = 1;
    image.width = frame->width;
    image.height = frame->height;
    bool added =
        WebPPictureImportRGBA(&image, frame->pixels, frame->width * 4) &&
        WebPAnimEncoderAdd(film->webp, &image, ticks_at(film, film->frames, 1000, 1000), &config);
    WebPPictureFree(&image);
    return added;
}

static bool fail(const animation *film, fleck_error *error)
{
    return fleck_fail(error, FLECK_ERROR_FILE, film->job->output, NULL,
                      "cannot encode it at %dx%d: %s", film->job->width, film->job->height,
                      film->webp ? WebPAnimEncoderGetError(film->webp)
                                 : "too large, or out of memory");
}

animation *animation_create(const bake_job *job, fleck_error *error)
{
    animation *film = calloc(1, sizeof *film);
    if (!film) {
        fleck_fail_memory(error, job->output);
        return NULL;
    }
    film->job = job;
    if (bake_kind_of(job->output) == BAKE_GIF ? start_gif(film) : start_webp(film))
        return film;
    fail(film, error);
    animation_destroy(film);
    return NULL;
}

void animation_destroy(animation *film)
{
    if (!film)
        return;
    if (film->gif)
        cgif_close(film->gif);
    if (film->stream)
        fclose(film->stream);
    WebPAnimEncoderDelete(film->webp);
    free(film->bytes);
    free(film->indices);
    free(film);
}

bool animation_add(animation *film, picture *frame, fleck_error *error)
{
    bool added = film->webp ? add_webp_frame(film, frame) : add_gif_frame(film, frame);
    film->frames++;
    return added || fail(film, error);
}

bool animation_save(animation *film, fleck_error *error)
{
    const char *path = film->job->output;
    if (!film->webp) {
        bool closed = cgif_close(film->gif) == CGIF_OK && fflush(film->stream) == 0;
        film->gif = NULL;
        return closed ? fleck_file_write(path, film->bytes, film->size, error) : fail(film, error);
    }
    WebPData data = {0};
    bool saved =
        WebPAnimEncoderAdd(film->webp, NULL, ticks_at(film, film->frames, 1000, 1000), NULL) &&
                WebPAnimEncoderAssemble(film->webp, &data)
            ? fleck_file_write(path, data.bytes, data.size, error)
            : fail(film, error);
    WebPDataClear(&data);
    return saved;
}
