#include "gif.h"

#include <gif_lib.h>
#include <libimagequant.h>
#include <stdlib.h>

struct gif_encoder {
    GifFileType *file;
    fleck_text bytes;
    uint8_t *indices;
};

static int write_bytes(GifFileType *gif, const GifByteType *bytes, int size)
{
    fleck_text *written = gif->UserData;
    fleck_text_append(written, bytes, (size_t)size);
    return written->failed ? 0 : size;
}

static bool write_header(GifFileType *gif, int width, int height)
{
    static const char looping[] = "NETSCAPE2.0";
    static const uint8_t forever[] = {1, 0, 0};
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, width, height, 8, 0, NULL) &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif, sizeof looping - 1, looping) &&
           EGifPutExtensionBlock(gif, sizeof forever, forever) && EGifPutExtensionTrailer(gif);
}

gif_encoder *gif_create(int width, int height, const char *name, fleck_error *error)
{
    gif_encoder *encoder = calloc(1, sizeof *encoder);
    if (encoder) {
        encoder->indices = malloc((size_t)width * (size_t)height);
        encoder->file = EGifOpen(&encoder->bytes, write_bytes, NULL);
        if (encoder->indices && encoder->file && write_header(encoder->file, width, height))
            return encoder;
    }

    gif_destroy(encoder);
    fleck_fail_memory(error, name);
    return NULL;
}

void gif_destroy(gif_encoder *encoder)
{
    if (!encoder)
        return;
    if (encoder->file)
        EGifCloseFile(encoder->file, NULL);
    fleck_text_free(&encoder->bytes);
    free(encoder->indices);
    free(encoder);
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

static bool add_indexed(gif_encoder *encoder, const liq_palette *palette, int delay)
{
    const int width = encoder->file->SWidth, height = encoder->file->SHeight;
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
    return EGifPutExtension(encoder->file, GRAPHICS_EXT_FUNC_CODE, sizeof extension, extension) &&
           EGifPutImageDesc(encoder->file, 0, 0, width, height, false, &map) &&
           EGifPutLine(encoder->file, encoder->indices, width * height);
}

bool gif_add(gif_encoder *encoder, bitmap *frame, int delay)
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
                 add_indexed(encoder, liq_get_palette(result), delay);
    if (result)
        liq_result_destroy(result);
    if (image)
        liq_image_destroy(image);
    liq_attr_destroy(quantizer);
    return added;
}

const fleck_text *gif_finish(gif_encoder *encoder)
{
    const bool closed = EGifCloseFile(encoder->file, NULL);
    encoder->file = NULL;
    return closed && !encoder->bytes.failed ? &encoder->bytes : NULL;
}
