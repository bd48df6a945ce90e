// Images that a material's fields stand for. They live as long as the effect.
#include "reader.h"

#include "core/description/content.h"

enum { RAMP_PIXELS = 256 };

// Room for an image and, after it, its pixels.
static fleck_image *allocate_image(fleck_reader *reader, int width, int height, uint8_t **pixels)
{
    fleck_image *image =
        fleck_arena_allocate_asset(reader, sizeof *image + (size_t)width * (size_t)height * 4);
    if (!image)
        return NULL;
    *pixels = (uint8_t *)(image + 1);
    *image = (fleck_image){0, width, height, *pixels};
    return image;
}

static void identify_image(fleck_image *image)
{
    const uint32_t sides[2] = {(uint32_t)image->width, (uint32_t)image->height};
    image->id = fleck_content_view(FLECK_ASSET_IMAGE, sides, image->pixels).image.id;
}

static uint8_t ramp_byte(double value)
{
    return (uint8_t)(FLECK_CLAMP(value, 0, 1) * 255 + 0.5);
}

bool fleck_bake_ramp(fleck_reader *reader, const fleck_color_value *color, bool zero_at_start,
                     fleck_ramp *ramp)
{
    float colors[RAMP_PIXELS][4], brightest = 1;
    for (int i = 0; i < RAMP_PIXELS; i++) {
        const float x = (float)i / (RAMP_PIXELS - 1);
        fleck_color_at(color, x, NULL, colors[i]);
        fleck_grade_color(reader->emitter->grade, reader->effect->initial_parameters, false,
                          colors[i]);
        for (int channel = 0; channel < 3; channel++) {
            colors[i][channel] *= zero_at_start && !color->is.depends ? x : 1;
            brightest = FLECK_MAX(brightest, colors[i][channel]);
        }
    }

    uint8_t *pixels;
    fleck_image *image = allocate_image(reader, RAMP_PIXELS, 1, &pixels);
    if (!image)
        return false;
    const bool linear = reader->effect->color_space == FLECK_LINEAR;
    for (int i = 0; i < RAMP_PIXELS; i++) {
        for (int channel = 0; channel < 3; channel++) {
            const double value = FLECK_MAX(colors[i][channel] / brightest, 0);
            pixels[4 * i + channel] = ramp_byte(linear ? fleck_linear_to_srgb(value) : value);
        }
        pixels[4 * i + 3] = ramp_byte(colors[i][3]);
    }

    identify_image(image);
    *ramp = (fleck_ramp){image, brightest};
    return true;
}

const fleck_image *fleck_bake_coverage(fleck_reader *reader, const fleck_image *image)
{
    fleck_kept_asset *kept = fleck_find_kept_asset(reader, image);
    if (kept->coverage)
        return kept->coverage;

    uint8_t *pixels;
    fleck_image *coverage = allocate_image(reader, image->width, image->height, &pixels);
    if (!coverage)
        return NULL;
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height * 4; i++)
        pixels[i] = i % 4 == 3 ? image->pixels[i] : 255;

    identify_image(coverage);
    kept->coverage = coverage;
    return coverage;
}
