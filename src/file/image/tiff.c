// TIFF through libtiff.
#include "decoders.h"

#include <stdio.h>
#include <string.h>
#include <tiffio.h>

// One strip of the largest image, in 8-bit RGBA.
#define MAX_ALLOCATION ((tmsize_t)FLECK_MAX_IMAGE_SIDE * FLECK_MAX_IMAGE_SIDE * 4 + 4096)

typedef struct tiff_stream {
    const fleck_image_file *file;
    toff_t offset;
    char first_error[200];
} tiff_stream;

static tmsize_t tiff_read(thandle_t handle, void *buffer, tmsize_t size)
{
    tiff_stream *stream = handle;
    if (size < 0 || stream->offset >= stream->file->size)
        return 0;

    size_t count = FLECK_MIN((size_t)size, stream->file->size - (size_t)stream->offset);
    memcpy(buffer, stream->file->bytes + stream->offset, count);
    stream->offset += count;
    return (tmsize_t)count;
}

static toff_t tiff_size(thandle_t handle)
{
    return ((tiff_stream *)handle)->file->size;
}

static toff_t tiff_seek(thandle_t handle, toff_t offset, int whence)
{
    tiff_stream *stream = handle;
    if (whence == SEEK_SET)
        stream->offset = offset;
    else if (whence == SEEK_END)
        stream->offset = tiff_size(handle) + offset;
    else
        stream->offset += offset;
    return stream->offset;
}

static int tiff_close(thandle_t handle)
{
    (void)handle;
    return 0;
}

// Keeps libtiff from printing. `user` is the stream for an error, and NULL for a warning.
static int tiff_report(TIFF *tiff, void *user, const char *part, const char *format,
                       va_list arguments)
{
    (void)tiff;
    (void)part;
    tiff_stream *stream = user;
    if (stream && !*stream->first_error)
        vsnprintf(stream->first_error, sizeof stream->first_error, format, arguments);
    return 1;
}

static TIFF *tiff_open(tiff_stream *stream)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;

    TIFFOpenOptionsSetMaxSingleMemAlloc(options, MAX_ALLOCATION);
    TIFFOpenOptionsSetErrorHandlerExtR(options, tiff_report, stream);
    TIFFOpenOptionsSetWarningHandlerExtR(options, tiff_report, NULL);
    TIFF *tiff = TIFFClientOpenExt("image", "rm", stream, tiff_read, tiff_read, tiff_seek,
                                   tiff_close, tiff_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}

static bool refuse(const tiff_stream *stream)
{
    return fleck_fail(stream->file->error, FLECK_ERROR_INVALID, stream->file->name, NULL,
                      "the TIFF is damaged, or of a kind that is not read: %s",
                      stream->first_error);
}

static unsigned short_field(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

// In the other kinds, libtiff's conversion to RGBA drops the alpha without a word.
static bool converts_alpha(TIFF *tiff, int extra_count)
{
    const unsigned photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC);
    if (photometric == PHOTOMETRIC_RGB)
        return true;
    return photometric == PHOTOMETRIC_MINISBLACK && extra_count == 1 &&
           short_field(tiff, TIFFTAG_BITSPERSAMPLE) == 8;
}

static bool read_pixels(TIFF *tiff, const tiff_stream *stream, fleck_pixels *pixels)
{
    const fleck_image_file *file = stream->file;
    uint16_t extra_count = 0;
    uint16_t *extra_kinds = NULL;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extra_kinds);
    const bool premultiplied = extra_count && extra_kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    const unsigned sample_format = short_field(tiff, TIFFTAG_SAMPLEFORMAT);
    if (sample_format != SAMPLEFORMAT_UINT && sample_format != SAMPLEFORMAT_VOID)
        return fleck_refuse_image(file, "a TIFF of floating-point or signed samples is not read; "
                                        "save it with 8 or 16 bits");
    if (extra_count && !converts_alpha(tiff, extra_count))
        return fleck_refuse_image(file, "a TIFF with alpha must be RGB, or 8-bit grey; convert it, "
                                        "or save it as PNG");

    // libtiff would multiply straight alpha in, and lose the colour of faint pixels. It would also
    // only mirror an image that is stored turned.
    const unsigned orientation = short_field(tiff, TIFFTAG_ORIENTATION);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (extra_count)
        extra_kinds[0] = EXTRASAMPLE_ASSOCALPHA;

    uint32_t width = 0, height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    if (!fleck_allocate_pixels(file, width, height, pixels))
        return false;
    // Its words have red in the low byte, and Fleck's machines are little-endian.
    if (!TIFFReadRGBAImageOriented(tiff, width, height, (void *)pixels->rgba, ORIENTATION_TOPLEFT,
                                   1))
        return refuse(stream);

    if (premultiplied)
        fleck_unpremultiply(pixels);
    return fleck_orient_pixels(file, orientation, pixels);
}

bool fleck_decode_tiff(const fleck_image_file *file, fleck_pixels *pixels)
{
    tiff_stream stream = {.file = file};
    TIFF *tiff = tiff_open(&stream);
    if (!tiff)
        return refuse(&stream);

    const bool read = read_pixels(tiff, &stream, pixels);
    TIFFClose(tiff);
    return read;
}
