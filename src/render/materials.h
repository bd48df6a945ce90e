// Materials as the shaders read them, and what each asks of a draw.
#ifndef FLECK_RENDER_MATERIALS_H
#define FLECK_RENDER_MATERIALS_H

#include "planner.h"

// As shaders/particle.vert reads it, four floats to a texel.
typedef struct material_row {
    float region[4]; // in texels of the atlas; for a game's texture, from 0 to 1
    float columns, rows, frames, layer;
    float uv_scale[2], uv_offset[2];
    float pivot[2], min_pixels, snap;
    float form, blend, flags, emissive;
    float soft, near_fade[2], distortion;
    float mask_region[4]; // as `region`
    float mask_layer, erosion_softness;
    float layers, unused; // the first texel of its layers
} material_row;

// The table has a row for each of the list's materials, in order. Whatever else a material needs
// follows them all, so a plain one stays this small.
enum { TEXELS_PER_MATERIAL = 8, TEXEL_BYTES = sizeof(float[4]) };
_Static_assert(sizeof(material_row) == (size_t)TEXELS_PER_MATERIAL * TEXEL_BYTES,
               "particle.vert reads eight texels");

typedef struct material_image {
    const fleck_image *image;
    image_use use;
} material_image;

enum { MAX_MATERIAL_IMAGES = 11 };

// Lists those that go in an atlas, and returns their number.
int fleck_material_images(const fleck_material *material,
                          material_image images[MAX_MATERIAL_IMAGES]);

// With no image, it is the unit square, in which a game's texture is addressed.
atlas_entry fleck_entry_of(fleck_planner *planner, material_image source);

// The bits of fleck_variant that a batch needs if it has a record of this material, and that are
// not the same for all of a batch.
uint32_t fleck_material_variant(const fleck_material *material);
bool fleck_material_reads_depth(const fleck_material *material);

// Writes the table. The atlases must hold the list's images, and `uses` its meshes. False if memory
// runs out.
bool fleck_write_table(fleck_planner *planner);

#endif
