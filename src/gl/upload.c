// Carries out a plan's uploads: texels, meshes, the table of materials and the streams.
#include "renderer.h"

#include <string.h>

// The atlas must be bound.
static void allocate_atlas(const gl_device *gl, const fleck_plan_atlas *atlas,
                           fleck_color_space space)
{
    GLint format = space == FLECK_LINEAR ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    for (int level = 0; level < atlas->levels; level++)
        gl->TexImage3D(GL_TEXTURE_2D_ARRAY, level, format, atlas->width >> level,
                       atlas->height >> level, atlas->layers, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);

    fleck_gl_set_filters(gl, GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, atlas->levels - 1);
}

static bool upload_texels(fleck_gl *renderer, const fleck_frame_plan *plan, fleck_error *error)
{
    const gl_device *gl = &renderer->gl;
    GLuint *atlases = renderer->objects.atlases;

    for (int space = 0; space < COLOR_SPACES; space++) {
        if (!plan->atlases[space].is_new)
            continue;
        gl->DeleteTextures(1, &atlases[space]);
        gl->GenTextures(1, &atlases[space]);
        fleck_gl_bind_texture(gl, FLECK_BINDING_ATLAS, atlases[space]);
        allocate_atlas(gl, &plan->atlases[space], (fleck_color_space)space);
    }

    for (int i = 0; i < plan->texel_upload_count; i++) {
        const fleck_texel_upload *upload = &plan->texel_uploads[i];
        if (upload->level == 0)
            fleck_gl_bind_texture(gl, FLECK_BINDING_ATLAS, atlases[upload->atlas]);
        gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, upload->level, upload->x, upload->y, upload->layer,
                          upload->width, upload->height, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                          (const char *)plan->data + upload->offset);
    }

    fleck_gl_bind_texture(gl, FLECK_BINDING_ATLAS, atlases[plan->color_space]);
    fleck_gl_bind_texture(gl, FLECK_BINDING_DATA_ATLAS, atlases[FLECK_GAMMA]);
    return !plan->texel_upload_count || fleck_gl_check(gl, "store the textures", error);
}

static void delete_mesh(fleck_gl *renderer, gl_mesh *mesh)
{
    renderer->gl.DeleteBuffers(1, &mesh->vertices);
    renderer->gl.DeleteBuffers(1, &mesh->indices);
    *mesh = (gl_mesh){0};

    // A later buffer may get the same name.
    memset(renderer->objects.pointers, 0, sizeof renderer->objects.pointers);
}

void fleck_gl_delete_meshes(fleck_gl *renderer)
{
    for (int i = 0; i < COUNT_IN(renderer->meshes, gl_mesh); i++)
        delete_mesh(renderer, (gl_mesh *)renderer->meshes.data + i);
    renderer->meshes.used = 0;
}

static GLuint make_buffer(const gl_device *gl, GLenum kind, const char *data, size_t bytes)
{
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(kind, buffer);
    gl->BufferData(kind, (ptrdiff_t)bytes, data, GL_STATIC_DRAW);
    return buffer;
}

// False if memory runs out.
static bool upload_mesh(fleck_gl *renderer, const fleck_frame_plan *plan,
                        const fleck_mesh_upload *upload)
{
    const gl_device *gl = &renderer->gl;
    while (COUNT_IN(renderer->meshes, gl_mesh) <= upload->slot)
        if (!fleck_buffer_append(&renderer->meshes, &renderer->allocator, &(gl_mesh){0},
                                 sizeof(gl_mesh)))
            return false;

    gl_mesh *mesh = (gl_mesh *)renderer->meshes.data + upload->slot;
    delete_mesh(renderer, mesh);
    if (!upload->vertex_bytes)
        return true;

    // An index buffer's binding belongs to the vertex array, which must not be the game's.
    const char *data = (const char *)plan->data + upload->offset;
    gl->BindVertexArray(renderer->objects.particle_array);
    mesh->vertices = make_buffer(gl, GL_ARRAY_BUFFER, data, upload->vertex_bytes);
    mesh->indices =
        make_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, data + upload->vertex_bytes, upload->index_bytes);
    return true;
}

static void upload_table(fleck_gl *renderer, const fleck_frame_plan *plan)
{
    const gl_device *gl = &renderer->gl;
    gl_texture *table = &renderer->objects.table;
    if (plan->table_height > table->height)
        fleck_gl_texture_resize(gl, table, FLECK_TABLE_WIDTH, plan->table_height, GL_RGBA32F);

    fleck_gl_bind_texture(gl, FLECK_BINDING_TABLE, table->name);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, FLECK_TABLE_WIDTH, plan->table_height, GL_RGBA,
                      GL_FLOAT, plan->table);
}

bool fleck_gl_upload(fleck_gl *renderer, const fleck_frame_plan *plan, fleck_error *error)
{
    const gl_device *gl = &renderer->gl;
    if (!upload_texels(renderer, plan, error))
        return false;
    for (int i = 0; i < plan->mesh_upload_count; i++)
        if (!upload_mesh(renderer, plan, &plan->mesh_uploads[i]))
            return fleck_fail_memory(error, NULL);
    if (plan->table_height)
        upload_table(renderer, plan);

    // New storage each time lets the driver go on reading the last draw's.
    for (int i = 0; i < FLECK_COUNT_OF(plan->streams); i++) {
        const fleck_plan_stream *stream = &plan->streams[i];
        if (!stream->bytes)
            continue;
        gl->BindBuffer(GL_ARRAY_BUFFER, renderer->objects.streams[i]);
        gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)stream->bytes, stream->data, GL_STREAM_DRAW);
    }
    return true;
}
