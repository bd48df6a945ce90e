// Sends a list to the GPU: each image and mesh once, the materials as a texture, and the records.
#include "renderer.h"

#include "neutral/materials.h"

#include <string.h>

// An image is converted and uploaded so many rows at a time.
enum { BAND_ROWS = 64 };

static void allocate_atlas(const gl_device *gl, texture_atlas *atlas, fleck_color_space space)
{
    GLint format = space == FLECK_LINEAR ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    gl->TexImage3D(GL_TEXTURE_2D_ARRAY, 0, format, atlas->size.width, atlas->size.height,
                   atlas->size.layers, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);

    fleck_gl_set_filters(gl, GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, fleck_atlas_max_level(atlas));
    atlas->allocated = true;
}

static bool upload_image(fleck_gl *renderer, atlas_entry *entry, const fleck_image *image,
                         fleck_color_space space)
{
    size_t pitch = (size_t)entry->width * 4;
    if (!fleck_buffer_reserve(&renderer->scratch, &renderer->allocator, pitch * BAND_ROWS, false))
        return false;

    uint8_t *band = renderer->scratch.data;
    texel_converter converter;
    fleck_texels_begin(&converter, image, entry->use, space, entry->width, entry->height);

    for (int top = 0; top < entry->height; top += BAND_ROWS) {
        int rows = FLECK_MIN(BAND_ROWS, entry->height - top);
        for (int row = 0; row < rows; row++)
            fleck_texels_convert_row(&converter, top + row, band + pitch * (size_t)row);
        renderer->gl.TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, entry->x, entry->y + top, entry->layer,
                                   entry->width, rows, 1, GL_RGBA, GL_UNSIGNED_BYTE, band);
    }

    entry->uploaded = true;
    return true;
}

static void warn_if_scaled(fleck_gl *renderer, const atlas_entry *entry, const fleck_image *image,
                           const fleck_gl_options *options)
{
    if (entry->width == image->width && entry->height == image->height)
        return;

    renderer->scaled_textures++;
    fleck_gl_warn(options,
                  "a texture of %dx%d is scaled down to %dx%d: this device takes %d pixels a side",
                  image->width, image->height, entry->width, entry->height, renderer->gl.max_side);
}

static bool upload_images(fleck_gl *renderer, const fleck_draw_list *list,
                          const fleck_gl_options *options, fleck_error *error)
{
    const gl_device *gl = &renderer->gl;
    texture_atlas *atlas = &renderer->atlases[list->color_space];
    GLuint *texture = &renderer->objects.atlases[list->color_space];
    const atlas_limits limits = {gl->max_side, gl->max_layers};
    if (!fleck_atlas_add_list(atlas, list, renderer->draws, limits, &renderer->allocator, error))
        return false;

    if (!*texture)
        gl->GenTextures(1, texture);
    fleck_gl_bind_texture(gl, UNIT_ATLAS, *texture);
    if (atlas->entry_count && !atlas->allocated)
        allocate_atlas(gl, atlas, list->color_space);

    bool changed = false;
    for (int i = 0; i < list->material_count; i++) {
        const fleck_material *material = fleck_list_material(list, i);
        for (image_role role = 0; role < ROLE_COUNT; role++) {
            atlas_entry *entry = fleck_atlas_find(atlas, material, role);
            if (!entry || entry->uploaded)
                continue;

            const fleck_image *image = fleck_material_image(material, role);
            if (!upload_image(renderer, entry, image, list->color_space))
                return fleck_fail_memory(error, NULL);
            warn_if_scaled(renderer, entry, image, options);
            changed = true;
        }
    }

    if (!changed)
        return true;
    gl->GenerateMipmap(GL_TEXTURE_2D_ARRAY);
    return fleck_gl_check(gl, "store the textures", error);
}

// With their meshes. False if memory runs out.
static bool upload_materials(fleck_gl *renderer, const fleck_draw_list *list)
{
    const gl_device *gl = &renderer->gl;
    const int width = MATERIALS_PER_LINE * TEXELS_PER_MATERIAL;
    int height = (list->material_count + MATERIALS_PER_LINE - 1) / MATERIALS_PER_LINE;
    size_t bytes = (size_t)height * MATERIALS_PER_LINE * sizeof(material_row);
    if (!fleck_buffer_reserve(&renderer->scratch, &renderer->allocator, bytes, false))
        return false;

    material_row *rows = renderer->scratch.data;
    memset(rows, 0, bytes);
    for (int i = 0; i < list->material_count; i++) {
        const fleck_material *material = fleck_list_material(list, i);
        bool closed = false;
        if (material->mesh) {
            const gl_mesh *mesh = fleck_gl_use_mesh(renderer, material->mesh);
            if (!mesh)
                return false;
            closed = mesh->closed;
        }
        rows[i] = fleck_material_row(&renderer->atlases[list->color_space], material, closed);
    }

    gl_texture *texture = &renderer->objects.materials;
    fleck_gl_texture_resize(gl, texture, width, FLECK_MAX(height, texture->height), GL_RGBA32F);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_FLOAT, rows);
    fleck_gl_bind_texture(gl, UNIT_MATERIALS, texture->name);
    return true;
}

bool fleck_gl_upload(fleck_gl *renderer, const fleck_draw_list *list,
                     const fleck_gl_options *options, fleck_error *error)
{
    FLECK_ASSERT(list->color_space == FLECK_LINEAR || list->color_space == FLECK_GAMMA);
    FLECK_ASSERT(list->material_count > 0);

    if (!upload_images(renderer, list, options, error))
        return false;
    if (!upload_materials(renderer, list))
        return fleck_fail_memory(error, NULL);

    if (renderer->draws > STALE_AFTER_DRAWS)
        fleck_gl_evict_meshes(renderer, renderer->draws - STALE_AFTER_DRAWS);
    fleck_gl_upload_records(renderer, list);
    return true;
}
