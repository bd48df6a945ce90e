// Images as people's tools write them: each reads right, or is refused with its cause.
#include "scratch.h"

#include "file/disk.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>
#include <tiffio.h>
#include <webp/encode.h>

// Two pixels, one above the other unless a test lays them otherwise.
static const uint8_t two_pixels[8] = {200, 100, 0, 255, 255, 0, 102, 5};

// Valid until the next call.
static fleck_image decode(const char *path)
{
    static uint8_t pixels[1024];
    fleck_description *description = fleck_description_create("", NULL, NULL);
    fleck_error error;
    if (!fleck_fetch_file(NULL, description, FLECK_ASSET_IMAGE, path, &error))
        fail_msg("%s", error.message);

    fleck_image image = *fleck_description_image(description, path);
    assert_in_range(image.width * image.height * 4, 4, sizeof pixels);
    image.pixels = memcpy(pixels, image.pixels, (size_t)image.width * image.height * 4);
    fleck_description_destroy(description);
    return image;
}

static void assert_refused(const char *path, const char *words)
{
    fleck_description *description = fleck_description_create("", NULL, NULL);
    fleck_error error;
    assert_false(fleck_fetch_file(NULL, description, FLECK_ASSET_IMAGE, path, &error));
    assert_holds(error.message, path);
    assert_holds(error.message, words);
    fleck_description_destroy(description);
}

// Replaces `removed` bytes of a file, counted from its end if `offset` is negative.
static void splice(const char *path, int offset, size_t removed, const char *bytes, size_t size)
{
    fleck_text old, changed = {0};
    assert_true(fleck_read_asset_file(path, &old, NULL));
    const size_t start = offset < 0 ? old.size + offset : (size_t)offset;
    fleck_text_append(&changed, old.data, start);
    fleck_text_append(&changed, bytes, size);
    fleck_text_append(&changed, old.data + start + removed, old.size - start - removed);
    write_bytes(path, changed.data, changed.size);
    fleck_text_free(&old);
    fleck_text_free(&changed);
}

TEST(the_games_own_stb_settings_change_nothing)
{
    assert_true(stbi_write_png("a.png", 1, 2, 4, two_pixels, 0));
    stbi_set_flip_vertically_on_load(1);
    assert_memory_equal(decode("a.png").pixels, two_pixels, 8);

    int width, height;
    uint8_t *theirs = stbi_load("a.png", &width, &height, NULL, 4);
    stbi_set_flip_vertically_on_load(0);
    assert_memory_equal(theirs, two_pixels + 4, 4);
    stbi_image_free(theirs);
}

TEST(a_webp_keeps_its_alpha)
{
    uint8_t *bytes;
    const size_t size = WebPEncodeLosslessRGBA(two_pixels, 1, 2, 4, &bytes);
    write_bytes("a.webp", bytes, size);
    write_bytes("cut.webp", bytes, size - 8);
    WebPFree(bytes);
    assert_memory_equal(decode("a.webp").pixels, two_pixels, 8);
    assert_refused("cut.webp", "cut short");
}

// One row of two pixels, whose last sample is alpha.
static void write_tiff(const void *row, int samples, int bits, uint16_t alpha, int orientation)
{
    uint8_t copy[32];
    memcpy(copy, row, (size_t)(2 * samples * bits / 8));
    TIFF *tiff = TIFFOpen("a.tif", "w");
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 2);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 1);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, samples > 2 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation);
    assert_int_equal(TIFFWriteScanline(tiff, copy, 0, 0), 1);
    TIFFClose(tiff);
}

TEST(a_tiff_comes_out_upright_with_straight_alpha)
{
    // By the TIFF specification, whether each orientation shows the first stored pixel last.
    static const bool reversed[] = {[2] = true, [3] = true, [7] = true, [8] = true};
    for (int orientation = 1; orientation <= 8; orientation++) {
        write_tiff(two_pixels, 4, 8, EXTRASAMPLE_UNASSALPHA, orientation);
        const fleck_image image = decode("a.tif");
        assert_int_equal(image.width, orientation <= 4 ? 2 : 1);
        assert_memory_equal(image.pixels, two_pixels + (reversed[orientation] ? 4 : 0), 4);
    }

    write_tiff((uint8_t[]){200, 100, 0, 255, 5, 0, 2, 5}, 4, 8, EXTRASAMPLE_ASSOCALPHA, 1);
    assert_memory_equal(decode("a.tif").pixels, two_pixels, 8);
    write_tiff((uint16_t[]){51400, 25700, 0, 65535, 65535, 0, 26214, 1285}, 4, 16,
               EXTRASAMPLE_UNASSALPHA, 1);
    assert_memory_equal(decode("a.tif").pixels, two_pixels, 8);
    write_tiff((uint8_t[]){200, 7, 0, 255}, 2, 8, EXTRASAMPLE_UNASSALPHA, 1);
    assert_memory_equal(decode("a.tif").pixels, "\xC8\xC8\xC8\x07", 4);

    write_tiff((uint16_t[4]){0}, 2, 16, EXTRASAMPLE_UNASSALPHA, 1);
    assert_refused("a.tif", "alpha");
    write_tiff((float[8]){0}, 4, 32, EXTRASAMPLE_UNASSALPHA, 1);
    assert_refused("a.tif", "floating-point");
}

TEST(a_photograph_is_turned_as_its_exif_says)
{
    // White on the left. Orientation 6 shows the first column at the top.
    uint8_t grey[8][16] = {0};
    for (int row = 0; row < 8; row++)
        memset(grey[row], 255, 8);
    assert_true(stbi_write_jpg("a.jpg", 16, 8, 1, grey, 95));
    static const char exif[] = "\xFF\xE1\0\x22"
                               "Exif\0\0MM\0*\0\0\0\x08\0\x01"
                               "\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    splice("a.jpg", 20, 0, exif, sizeof exif - 1);

    const fleck_image image = decode("a.jpg");
    assert_int_equal(image.height, 16);
    assert_near(image.pixels[4 * 7], 255, 4);
    assert_near(image.pixels[4 * 8 * 15], 0, 4);
}

TEST(a_tga_may_run_from_the_right)
{
    assert_true(stbi_write_tga("a.tga", 2, 1, 4, two_pixels));
    splice("a.tga", 17, 1, "\x18", 1);
    assert_memory_equal(decode("a.tga").pixels, two_pixels + 4, 4);
}

TEST(an_image_that_is_cut_short_is_not_padded)
{
    uint8_t noise[16 * 16 * 4];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)(i * i / 7);
    assert_true(stbi_write_bmp("a.bmp", 16, 16, 3, noise));
    assert_true(stbi_write_tga("rle.tga", 16, 16, 4, noise));
    stbi_write_tga_with_rle = 0;
    assert_true(stbi_write_tga("raw.tga", 16, 16, 4, noise));
    stbi_write_tga_with_rle = 1;

    static const char *const paths[] = {"a.bmp", "rle.tga", "raw.tga"};
    for (int i = 0; i < FLECK_COUNT_OF(paths); i++) {
        assert_int_equal(decode(paths[i]).width, 16);
        splice(paths[i], -1, 1, "", 0);
        assert_refused(paths[i], "cut short");
    }
}

// One RGB pixel with a fourth channel, compressed by RLE, and no layers.
static void write_psd(void)
{
    static const char bytes[] = "8BPS\0\1\0\0\0\0\0\0"
                                "\0\4\0\0\0\1\0\0\0\1\0\x08\0\3"
                                "\0\0\0\0\0\0\0\0\0\0\0\0"
                                "\0\1\0\2\0\2\0\2\0\2"
                                "\0\xFF\0\xCC\0\xCC\0\x33";
    write_bytes("a.psd", bytes, sizeof bytes - 1);
}

TEST(a_psd_tells_an_alpha_channel_from_transparency)
{
    write_psd();
    assert_memory_equal(decode("a.psd").pixels, "\xFF\xCC\xCC\x33", 4);

    // With a count of -1 layers, that is red at 20% over white.
    splice("a.psd", 34, 4, "\0\0\0\6\0\0\0\2\xFF\xFF", 10);
    const uint8_t *pixel = decode("a.psd").pixels;
    assert_near(pixel[0], 255, 1);
    assert_near(pixel[1], 0, 1);
    assert_int_equal(pixel[3], 0x33);
}

TEST(what_is_not_read_is_named)
{
    write_psd();
    splice("a.psd", 23, 1, "\x10", 1);
    assert_refused("a.psd", "16-bit PSD with RLE");
    write_psd();
    splice("a.psd", 25, 1, "\4", 1);
    assert_refused("a.psd", "CMYK");
    write_psd();
    splice("a.psd", 30, 4,
           "\0\0\0\x12"
           "8BIM\x04\x21\0\0\0\0\0\5\0\0\0\1\0\0",
           22);
    assert_refused("a.psd", "Maximize Compatibility");

    assert_true(stbi_write_bmp("a.bmp", 1, 2, 3, two_pixels));
    splice("a.bmp", 30, 1, "\1", 1);
    assert_refused("a.bmp", "RLE");
    write_text("a.exr", "v/1\1 and so on");
    assert_refused("a.exr", "OpenEXR");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_CASE(the_games_own_stb_settings_change_nothing),
        SCRATCH_CASE(a_webp_keeps_its_alpha),
        SCRATCH_CASE(a_tiff_comes_out_upright_with_straight_alpha),
        SCRATCH_CASE(a_photograph_is_turned_as_its_exif_says),
        SCRATCH_CASE(a_tga_may_run_from_the_right),
        SCRATCH_CASE(an_image_that_is_cut_short_is_not_padded),
        SCRATCH_CASE(a_psd_tells_an_alpha_channel_from_transparency),
        SCRATCH_CASE(what_is_not_read_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
