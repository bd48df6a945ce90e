// stb_image and stb_image_write, compiled here as private copies. Their settings, such as flipping,
// are global, and a game that uses the shared library must not change Fleck's pictures.
#include "decoders.h"

#include <string.h>

#ifndef __clang_analyzer__ // which would analyse the library
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#endif
#define STBI_NO_STDIO
#define STBI_WRITE_NO_STDIO
#define STBI_NO_FAILURE_STRINGS
#include <stb_image.h>
#include <stb_image_write.h>

// stb_image takes bytes past the end of a TGA, BMP, GIF or PSD for zeros, so its reads are watched.
typedef struct stream {
    const fleck_image_file *file;
    size_t offset;
    const char *read_ahead; // stb's own buffer, for which it asks more than it needs
    bool overrun;
} stream;

static int stream_read(void *user, char *bytes, int wanted)
{
    stream *source = user;
    if (!source->read_ahead)
        source->read_ahead = bytes;

    const size_t count = FLECK_MIN((size_t)wanted, source->file->size - source->offset);
    const size_t needed = bytes == source->read_ahead ? 1 : (size_t)wanted;
    if (count < needed)
        source->overrun = true;

    memcpy(bytes, source->file->bytes + source->offset, count);
    source->offset += count;
    return (int)count;
}

static void stream_skip(void *user, int count)
{
    stream *source = user;
    source->offset += FLECK_MIN((size_t)count, source->file->size - source->offset);
}

static int stream_ended(void *user)
{
    const stream *source = user;
    return source->offset == source->file->size;
}

bool fleck_decode_with_stb(const fleck_image_file *file, fleck_pixels *pixels)
{
    static const stbi_io_callbacks callbacks = {stream_read, stream_skip, stream_ended};
    const int size = (int)FLECK_MIN(file->size, INT32_MAX);
    int width, height, channels;
    if (!stbi_info_from_memory(file->bytes, size, &width, &height, &channels))
        return fleck_refuse_image(file, "not a PNG, JPEG, WebP, TIFF, TGA, BMP, GIF or PSD image, "
                                        "or its header is damaged");
    // A BMP whose rows run from the top has a negative height.
    if (!fleck_check_image_size(file, width, height < 0 ? -(int64_t)height : height))
        return false;
    if (file->bytes[0] == 'P' && stbi_is_16_bit_from_memory(file->bytes, size))
        return fleck_refuse_image(file, "a 16-bit PPM or PGM is not read; save it as PNG");

    stream source = {.file = file};
    pixels->rgba = stbi_load_from_callbacks(&callbacks, &source, &pixels->width, &pixels->height,
                                            &channels, 4);
    // A PNG or a JPEG that decodes has all its pixels, even if its last bytes are missing.
    const bool checks_itself =
        !memcmp(file->bytes, "\x89P", 2) || !memcmp(file->bytes, "\xFF\xD8", 2);
    if (!pixels->rgba || (source.overrun && !checks_itself))
        return fleck_refuse_damaged_image(file);
    return true;
}

static void append_bytes(void *text, void *bytes, int size)
{
    fleck_text_append(text, bytes, (size_t)size);
}

void fleck_encode_png(fleck_text *bytes, const fleck_image *image)
{
    if (!stbi_write_png_to_func(append_bytes, bytes, image->width, image->height, 4, image->pixels,
                                0))
        bytes->failed = true;
}
