// Keeps every texture in one array, so that any billboards can share a draw call. Images need no
// margin: the shader reads only texels that lie wholly inside a frame, at every mipmap level.
#include "renderer.h"

#include <math.h>

enum { SMALLEST_SIDE = 256, USUAL_SIDE = 2048, BAND_ROWS = 64 };

static const fleck_image *image_of(const fleck_material *material, bool mask)
{
    if (mask)
        return material->mask;
    return material->texture ? NULL : material->image;
}

static gl_image_use use_of(const fleck_material *material, bool mask)
{
    if (mask)
        return USE_MASK;
    return material->blend == FLECK_BLEND_PREMULTIPLIED ? USE_PREMULTIPLIED : USE_STRAIGHT;
}

gl_atlas_entry *fleck_gl_atlas_find(const gl_atlas *atlas, const fleck_material *material,
                                    bool mask)
{
    const fleck_image *image = image_of(material, mask);
    gl_atlas_entry *entries = atlas->entries.data;
    for (int i = 0; image && i < atlas->entry_count; i++)
        if (entries[i].id == image->id && entries[i].use == use_of(material, mask))
            return &entries[i];
    return NULL;
}

// A mipmap level is of use to an image only if the image starts on one of its texels.
static int aligned(int place, int size)
{
    int step = 1;
    while (step < size && step < 128)
        step *= 2;
    return (place + step - 1) / step * step;
}

static bool shelve(gl_atlas *atlas, gl_atlas_entry *entry)
{
    if (entry->width > atlas->side || entry->height > atlas->side)
        return false;
    if (aligned(atlas->x, entry->width) + entry->width > atlas->side) {
        atlas->y += atlas->shelf_height;
        atlas->x = atlas->shelf_height = 0;
    }
    if (aligned(atlas->y, entry->height) + entry->height > atlas->side) {
        atlas->layer++;
        atlas->x = atlas->y = atlas->shelf_height = 0;
    }
    entry->x = aligned(atlas->x, entry->width);
    entry->y = aligned(atlas->y, entry->height);
    entry->layer = atlas->layer;
    atlas->x = entry->x + entry->width;
    atlas->shelf_height = FLECK_MAX(atlas->shelf_height, entry->y + entry->height - atlas->y);
    return atlas->layer < atlas->layers;
}

// The sRGB code of a colour's light times alpha.
static uint8_t premultiply_light(int code, int alpha)
{
    float value = (float)code / 255;
    value = value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
    value *= (float)alpha / 255;
    value = value <= 0.0031308F ? value * 12.92F : 1.055F * powf(value, 1 / 2.4F) - 0.055F;
    return (uint8_t)lrintf(value * 255);
}

// `products` remembers premultiply_light for each alpha's last colour, as most textures are white.
static void prepare_texel(uint8_t *out, const uint8_t *in, gl_image_use use, bool linear,
                          uint8_t products[256][2])
{
    int alpha = in[3];
    for (int i = 0; i < 3; i++) {
        if (use != USE_STRAIGHT || alpha == 255) {
            out[i] = in[i];
        } else if (linear) {
            if (products[alpha][0] != in[i]) {
                products[alpha][0] = in[i];
                products[alpha][1] = premultiply_light(in[i], alpha);
            }
            out[i] = products[alpha][1];
        } else {
            out[i] = (uint8_t)((in[i] * alpha + 127) / 255);
        }
    }
    // A mask's value goes in alpha, which an sRGB texture leaves alone.
    out[3] = (uint8_t)(use == USE_MASK ? (in[0] * alpha + 127) / 255 : alpha);
}

static bool upload_image(fleck_gl *renderer, const gl_atlas_entry *entry, const uint8_t *pixels,
                         bool linear)
{
    size_t pitch = (size_t)entry->width * 4;
    uint8_t *band = fleck_gl_reserve(renderer, &renderer->scratch, pitch * BAND_ROWS);
    uint8_t products[256][2] = {{0}};
    for (int row = 0; band && row < entry->height; row += BAND_ROWS) {
        int rows = FLECK_MIN(BAND_ROWS, entry->height - row);
        for (size_t at = 0; at < pitch * (size_t)rows; at += 4)
            prepare_texel(band + at, pixels + pitch * (size_t)row + at, entry->use, linear,
                          products);
        renderer->gl.TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, entry->x, entry->y + row, entry->layer,
                                   entry->width, rows, 1, GL_RGBA, GL_UNSIGNED_BYTE, band);
    }
    return band != NULL;
}

// Empties the atlas, with room to spare for what was drawn lately. Only a list's own images can be
// uploaded, so the others come back when they are next drawn.
static bool start_afresh(fleck_gl *renderer, gl_atlas *atlas, const gl_atlas_entry *misfit,
                         bool linear, fleck_error *error)
{
    const gl_device *gl = &renderer->gl;
    const gl_atlas_entry *entries = atlas->entries.data;
    double area = (double)misfit->width * misfit->height;
    bool must_grow = true; // unless something stale makes way
    int longest = FLECK_MAX(misfit->width, misfit->height);
    for (int i = 0; i < atlas->entry_count; i++) {
        if (entries[i].last_draw + GL_STALE_DRAWS >= renderer->draws) {
            area += (double)entries[i].width * entries[i].height;
            longest = FLECK_MAX(longest, FLECK_MAX(entries[i].width, entries[i].height));
        } else {
            must_grow = false;
        }
    }
    area *= longest > USUAL_SIDE ? 1 : 1.5;
    if (must_grow)
        area = fmax(area, (double)atlas->side * atlas->side * atlas->layers * 1.25);
    int side = SMALLEST_SIDE;
    while (side < longest || (side < USUAL_SIDE && (double)side * side < area))
        side *= 2;
    int layers = (int)ceil(area / side / side);
    if (side > gl->max_side || layers > gl->max_layers)
        return fleck_fail(error, FLECK_ERROR_UNSUPPORTED, NULL, NULL,
                          "no room for a texture of %dx%d: this device holds %d layers of %dx%d",
                          misfit->width, misfit->height, gl->max_layers, gl->max_side,
                          gl->max_side);
    *atlas = (gl_atlas){atlas->texture, side, layers, .entries = atlas->entries};
    gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, linear ? GL_SRGB8_ALPHA8 : GL_RGBA8, side, side, layers,
                   0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    fleck_gl_filter(gl, GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    return true;
}

bool fleck_gl_atlas_prepare(fleck_gl *renderer, const fleck_draw_list *list, fleck_error *error)
{
    const gl_device *gl = &renderer->gl;
    gl_atlas *atlas = &renderer->atlases[list->color_space];
    bool linear = list->color_space == FLECK_LINEAR, changed = false, good = true;
    if (!atlas->texture)
        gl->GenTextures(1, &atlas->texture);
    fleck_gl_bind(gl, UNIT_ATLAS, atlas->texture);
    // Each material has two turns: its image, then its mask.
    for (int turn = 0; good && turn < list->material_count * 2; turn++) {
        const fleck_material *material = fleck_list_material(list, turn / 2);
        const fleck_image *image = image_of(material, turn & 1);
        gl_atlas_entry *known = fleck_gl_atlas_find(atlas, material, turn & 1);
        if (known)
            known->last_draw = renderer->draws;
        if (known || !image)
            continue;
        gl_atlas_entry entry = {image->id, renderer->draws, use_of(material, turn & 1),
                                .width = image->width, .height = image->height};
        if (!shelve(atlas, &entry)) {
            good = start_afresh(renderer, atlas, &entry, linear, error);
            turn = -1;
            continue;
        }
        gl_atlas_entry *entries = fleck_gl_reserve(renderer, &atlas->entries,
                                                   (size_t)(atlas->entry_count + 1) * sizeof entry);
        if (entries && upload_image(renderer, &entry, image->pixels, linear))
            entries[atlas->entry_count++] = entry;
        else
            good = fleck_fail_memory(error, NULL);
        changed = true;
    }
    if (changed)
        gl->GenerateMipmap(GL_TEXTURE_2D_ARRAY);
    return good;
}
