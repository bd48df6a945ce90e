#include "crop.h"

#include <math.h>

enum {
    DENSITY_REACH = 4, // pixels to each side, over which coverage is averaged
    // Alpha that cannot be told from nothing, as the far reach of bloom.
    UNSEEN_ALPHA = 1,
};
static const float feather_fraction = 0.05F;

typedef struct pixel_box {
    int left, top, right, bottom; // the last two lie outside
} pixel_box;

static uint8_t *alpha_at(const bitmap *image, int x, int y)
{
    return image->pixels + 4 * ((size_t)y * (size_t)image->width + (size_t)x) + 3;
}

void coverage_add(bitmap *coverage, const bitmap *frame)
{
    FLECK_ASSERT(coverage->width == frame->width && coverage->height == frame->height);
    for (size_t i = 3; i < 4 * (size_t)frame->width * (size_t)frame->height; i += 4)
        coverage->pixels[i] = FLECK_MAX(coverage->pixels[i], frame->pixels[i]);
}

static int density_at(const bitmap *coverage, int x, int y)
{
    const int right = FLECK_MIN(x + DENSITY_REACH, coverage->width - 1);
    const int bottom = FLECK_MIN(y + DENSITY_REACH, coverage->height - 1);
    int sum = 0;
    for (int row = FLECK_MAX(y - DENSITY_REACH, 0); row <= bottom; row++)
        for (int column = FLECK_MAX(x - DENSITY_REACH, 0); column <= right; column++)
            sum += *alpha_at(coverage, column, row);
    return sum;
}

static int peak_density(const bitmap *coverage)
{
    int peak = 0;
    for (int y = 0; y < coverage->height; y++) {
        for (int x = 0; x < coverage->width; x++) {
            const int density = *alpha_at(coverage, x, y) ? density_at(coverage, x, y) : 0;
            peak = FLECK_MAX(peak, density);
        }
    }
    return peak;
}

static pixel_box covered_box(const bitmap *coverage, float least_density)
{
    pixel_box box = {coverage->width, coverage->height, 0, 0};
    for (int y = 0; y < coverage->height; y++) {
        for (int x = 0; x < coverage->width; x++) {
            if (*alpha_at(coverage, x, y) <= UNSEEN_ALPHA ||
                (least_density > 0 && (float)density_at(coverage, x, y) < least_density))
                continue;
            box = (pixel_box){FLECK_MIN(box.left, x), FLECK_MIN(box.top, y),
                              FLECK_MAX(box.right, x + 1), FLECK_MAX(box.bottom, y + 1)};
        }
    }
    return box;
}

// In fractions of the picture, with a pixel and a share of its own size to each side.
static crop with_margin(const bitmap *picture, pixel_box box, float share)
{
    const float across = 1 + share * (float)(box.right - box.left);
    const float down = 1 + share * (float)(box.bottom - box.top);
    const float width = (float)picture->width, height = (float)picture->height;
    return (crop){((float)box.left - across) / width, ((float)box.top - down) / height,
                  ((float)box.right + across) / width, ((float)box.bottom + down) / height};
}

static float longer_side(crop box)
{
    return fmaxf(box.right - box.left, box.bottom - box.top);
}

bool crop_to_coverage(const bitmap *coverage, float trim, crop *box, bool *trimmed)
{
    const pixel_box dense = covered_box(coverage, trim * (float)peak_density(coverage));
    if (dense.left >= dense.right)
        return false;

    // A trimmed box has room for the feathering, which then dims only what was left out.
    const crop whole = with_margin(coverage, covered_box(coverage, 0), 0.01F);
    const crop tight = with_margin(coverage, dense, feather_fraction / (1 - 2 * feather_fraction));
    *trimmed = longer_side(tight) < longer_side(whole);
    *box = *trimmed ? tight : whole;
    return true;
}

crop crop_to_aspect(crop box, float aspect)
{
    const float x = (box.left + box.right) / 2, y = (box.top + box.bottom) / 2;
    const float half_height = fmaxf(box.bottom - y, (box.right - x) / aspect);
    const float half_width = half_height * aspect;
    return (crop){x - half_width, y - half_height, x + half_width, y + half_height};
}

void crop_camera(crop box, fleck_camera *camera)
{
    // In clip space, whose y points up.
    const float middle[2] = {box.left + box.right - 1, 1 - box.top - box.bottom};
    const float span[2] = {box.right - box.left, box.bottom - box.top};
    for (float *column = camera->projection; column < camera->projection + 16; column += 4)
        for (int axis = 0; axis < 2; axis++)
            column[axis] = (column[axis] - middle[axis] * column[3]) / span[axis];
}

static float edge_fade(int at, int length)
{
    const float from_edge = (float)FLECK_MIN(at, length - 1 - at);
    const float t = fminf(from_edge / (feather_fraction * (float)length), 1);
    return length < 8 ? 1 : t * t * (3 - 2 * t);
}

void feather_edges(bitmap *frame)
{
    for (int y = 0; y < frame->height; y++) {
        for (int x = 0; x < frame->width; x++) {
            uint8_t *alpha = alpha_at(frame, x, y);
            *alpha = (uint8_t)lroundf((float)*alpha * edge_fade(x, frame->width) *
                                      edge_fade(y, frame->height));
        }
    }
}
