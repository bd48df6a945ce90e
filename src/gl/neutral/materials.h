// Materials as the shaders read them, and the order of their batches when nothing is sorted.
#ifndef FLECK_GL_MATERIALS_H
#define FLECK_GL_MATERIALS_H

#include "atlas.h"

// As particle.vert reads it, four floats to a texel.
typedef struct material_row {
    float region[4]; // in texels of the atlas; for a game's texture, from 0 to 1
    float columns, rows, frames, layer;
    float uv_scale[2], uv_offset[2];
    float pivot[2], min_pixels, snap;
    float form, blend, flags, emissive;
    float soft, near_fade[2], distortion;
    float mask_region[4]; // as `region`
    float mask_layer, erosion_softness, unused[2];
} material_row;

// The layout of the texture that holds them.
enum { MATERIALS_PER_LINE = 64, TEXELS_PER_MATERIAL = 8 };
_Static_assert(sizeof(material_row) == TEXELS_PER_MATERIAL * sizeof(float[4]),
               "particle.vert reads eight texels");

// The atlas must hold the material's images.
material_row fleck_material_row(const texture_atlas *atlas, const fleck_material *material,
                                bool closed_mesh);

// Whether it encloses a volume, so that its back faces are hidden.
bool fleck_mesh_is_closed(const fleck_mesh *mesh);

// With order-independent transparency, a layer's batches are drawn in this order.
typedef enum oit_stage {
    STAGE_OPAQUE,
    STAGE_DISTORT,
    STAGE_MULTIPLY,
    STAGE_ACCUMULATE,
    STAGE_SCREEN,
    STAGE_COUNT,
} oit_stage;

oit_stage fleck_batch_stage(const fleck_draw_list *list, const fleck_batch *batch);

#endif
