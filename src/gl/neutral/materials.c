#include "materials.h"

#include "core/base/maths.h"

#include <string.h>

// As in particle.glsl.
enum { FLAG_NEAREST = 1, FLAG_REPEAT = 2, FLAG_LIT = 4, FLAG_MASK = 8, FLAG_SOLID = 16 };

static int flags_of(const fleck_material *material, bool closed_mesh)
{
    int flags = 0;
    if (material->nearest)
        flags |= FLAG_NEAREST;
    if (material->repeat)
        flags |= FLAG_REPEAT;
    if (material->lit)
        flags |= FLAG_LIT;
    if (material->mask || material->mask_texture)
        flags |= FLAG_MASK;

    // Blending writes no depth, so a lit solid would show its far side over its near one.
    if (closed_mesh && material->lit && material->blend == FLECK_BLEND_ALPHA)
        flags |= FLAG_SOLID;
    return flags;
}

// With no image, it is the unit square, in which a game's texture is addressed.
static atlas_entry entry_of(const texture_atlas *atlas, const fleck_material *material,
                            image_role role)
{
    const atlas_entry *entry = fleck_atlas_find(atlas, material, role);
    FLECK_ASSERT(entry || !fleck_material_image(material, role));
    return entry ? *entry : (atlas_entry){.width = 1, .height = 1};
}

material_row fleck_material_row(const texture_atlas *atlas, const fleck_material *material,
                                bool closed_mesh)
{
    atlas_entry image = entry_of(atlas, material, ROLE_COLOR);
    atlas_entry mask = entry_of(atlas, material, ROLE_MASK);
    float width = (float)image.width, height = (float)image.height;

    material_row row = {
        .region = {(float)image.x + material->region[0] * width,
                   (float)image.y + material->region[1] * height, material->region[2] * width,
                   material->region[3] * height},
        .columns = (float)FLECK_MAX(material->columns, 1),
        .rows = (float)FLECK_MAX(material->rows, 1),
        .frames = (float)FLECK_MAX(material->frames, 1),
        .layer = (float)image.layer,
        .uv_scale = {material->uv_scale[0], material->uv_scale[1]},
        .uv_offset = {material->uv_offset[0], material->uv_offset[1]},
        .pivot = {material->pivot[0], material->pivot[1]},
        .min_pixels = material->min_pixels,
        .snap = material->snap,
        .form = (float)material->form,
        .blend = (float)material->blend,
        .flags = (float)flags_of(material, closed_mesh),
        .emissive = material->emissive,
        .soft = material->soft,
        .near_fade = {material->near_fade[0], material->near_fade[1]},
        .distortion = material->distortion,
        .mask_region = {(float)mask.x, (float)mask.y, (float)mask.width, (float)mask.height},
        .mask_layer = (float)mask.layer,
        .erosion_softness = FLECK_MAX(material->erosion_softness, 1e-4F),
    };
    if (material->mask_texture)
        memcpy(row.mask_region, material->mask_region, sizeof row.mask_region);
    return row;
}

static fleck_vec3 corner_position(const fleck_mesh *mesh, uint32_t corner)
{
    FLECK_ASSERT(mesh->indices[corner] < mesh->vertex_count);
    return vec3_of(mesh->vertices[mesh->indices[corner]].position);
}

// The area vectors of a closed mesh's faces sum to zero. Its volume is positive if they point out.
bool fleck_mesh_is_closed(const fleck_mesh *mesh)
{
    fleck_vec3 sum = {0, 0, 0};
    float area = 0, volume = 0;

    for (uint32_t i = 0; i + 2 < mesh->index_count; i += 3) {
        fleck_vec3 a = corner_position(mesh, i);
        fleck_vec3 b = corner_position(mesh, i + 1);
        fleck_vec3 c = corner_position(mesh, i + 2);
        fleck_vec3 face = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
        sum = vec3_add(sum, face);
        area += vec3_length(face);
        volume += vec3_dot(a, face);
    }

    return volume > 0 && vec3_length(sum) < area * 1e-3F;
}

oit_stage fleck_batch_stage(const fleck_draw_list *list, const fleck_batch *batch)
{
    const fleck_material *material = fleck_list_material(list, batch->material);
    if (material->distortion != 0)
        return STAGE_DISTORT;

    switch (material->blend) {
    case FLECK_BLEND_OPAQUE:
        return STAGE_OPAQUE;
    case FLECK_BLEND_MULTIPLY:
        return STAGE_MULTIPLY;
    case FLECK_BLEND_SCREEN:
        return STAGE_SCREEN;
    default:
        return STAGE_ACCUMULATE;
    }
}
