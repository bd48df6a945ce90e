// WebP through libwebp.
#include "decoders.h"

#include <string.h>
#include <webp/decode.h>
#include <webp/demux.h>

static bool decode_first_frame(const fleck_image_file *file, uint8_t *rgba, size_t size)
{
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){file->bytes, file->size}, NULL);
    uint8_t *frame = NULL;
    int end_time;
    const bool decoded = decoder && WebPAnimDecoderGetNext(decoder, &frame, &end_time);
    if (decoded)
        memcpy(rgba, frame, size);

    WebPAnimDecoderDelete(decoder);
    return decoded;
}

bool fleck_decode_webp(const fleck_image_file *file, fleck_pixels *pixels)
{
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file->bytes, file->size, &features) != VP8_STATUS_OK)
        return fleck_refuse_damaged_image(file);
    if (!fleck_allocate_pixels(file, features.width, features.height, pixels))
        return false;

    const int stride = pixels->width * 4;
    const size_t size = (size_t)stride * pixels->height;
    bool decoded;
    if (features.has_animation)
        decoded = decode_first_frame(file, pixels->rgba, size);
    else
        decoded = WebPDecodeRGBAInto(file->bytes, file->size, pixels->rgba, size, stride) != NULL;
    return decoded || fleck_refuse_damaged_image(file);
}
