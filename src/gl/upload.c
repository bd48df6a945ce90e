// Sends a list to the GPU: the records as they are, the materials as a texture, each mesh once.
#include "renderer.h"

#include "core/base/maths.h"

#include <string.h>

// A material as particle.vert reads it, four floats to a texel.
typedef struct material_row {
    float region[4]; // in texels of the atlas; for a game's texture, from 0 to 1
    float columns, rows, frames, layer;
    float uv_scale[2], uv_offset[2];
    float pivot[2], min_pixels, snap;
    float form, blend, flags, emissive;
    float soft, near_fade[2], distortion;
    float mask_region[4];
    float mask_layer, erosion_softness, unused[2];
} material_row;

enum { MATERIALS_A_ROW = 64, TEXELS_A_MATERIAL = sizeof(material_row) / 16 };
enum { FLAG_NEAREST = 1, FLAG_REPEAT = 2, FLAG_LIT = 4, FLAG_MASK = 8, FLAG_SOLID = 16 };

// The faces of a closed mesh sum to no area, and enclose a volume if they look outward.
static bool is_closed(const fleck_mesh *mesh)
{
    fleck_vec3 sum = {0, 0, 0};
    float area = 0, volume = 0;
    for (uint32_t i = 0; i + 2 < mesh->index_count; i += 3) {
        fleck_vec3 a = vec3_of(mesh->vertices[mesh->indices[i]].position);
        fleck_vec3 b = vec3_of(mesh->vertices[mesh->indices[i + 1]].position);
        fleck_vec3 c = vec3_of(mesh->vertices[mesh->indices[i + 2]].position);
        fleck_vec3 face = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
        sum = vec3_add(sum, face);
        area += vec3_length(face);
        volume += vec3_dot(a, face);
    }
    return volume > 0 && vec3_length(sum) < area * 1e-3F;
}

static gl_mesh *find_mesh(const fleck_gl *renderer, const fleck_mesh *mesh)
{
    gl_mesh *meshes = renderer->meshes.data;
    for (int i = 0; i < renderer->mesh_count; i++)
        if (meshes[i].id == mesh->id)
            return &meshes[i];
    return NULL;
}

static gl_mesh *add_mesh(fleck_gl *renderer, const fleck_mesh *mesh)
{
    const gl_device *gl = &renderer->gl;
    gl_mesh *meshes = fleck_gl_reserve(renderer, &renderer->meshes,
                                       (size_t)(renderer->mesh_count + 1) * sizeof *meshes);
    if (!meshes)
        return NULL;
    gl_mesh *copy = &meshes[renderer->mesh_count++];
    *copy = (gl_mesh){.id = mesh->id, .closed = is_closed(mesh)};
    gl->GenBuffers(1, &copy->vertices);
    gl->GenBuffers(1, &copy->indices);
    gl->BindBuffer(GL_ARRAY_BUFFER, copy->vertices);
    gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)(mesh->vertex_count * sizeof *mesh->vertices),
                   mesh->vertices, GL_STATIC_DRAW);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy->indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (ptrdiff_t)(mesh->index_count * sizeof *mesh->indices),
                   mesh->indices, GL_STATIC_DRAW);
    return copy;
}

void fleck_gl_forget_meshes(fleck_gl *renderer, uint64_t before_draw)
{
    gl_mesh *meshes = renderer->meshes.data;
    for (int i = renderer->mesh_count - 1; i >= 0; i--) {
        if (meshes[i].last_draw < before_draw) {
            renderer->gl.DeleteBuffers(2, (GLuint[]){meshes[i].vertices, meshes[i].indices});
            meshes[i] = meshes[--renderer->mesh_count];
        }
    }
}

static material_row row_of(const gl_atlas *atlas, const fleck_material *material, bool closed)
{
    const gl_atlas_entry whole = {.width = 1, .height = 1};
    const gl_atlas_entry *image = fleck_gl_atlas_find(atlas, material, false);
    const gl_atlas_entry *mask = fleck_gl_atlas_find(atlas, material, true);
    // Blending writes no depth, so a lit solid would show its far side over its near one.
    bool solid = closed && material->lit && material->blend == FLECK_BLEND_ALPHA;
    int flags = material->nearest * FLAG_NEAREST | material->repeat * FLAG_REPEAT |
                material->lit * FLAG_LIT | (mask != NULL) * FLAG_MASK | solid * FLAG_SOLID;
    image = image ? image : &whole;
    mask = mask ? mask : &whole;
    float width = (float)image->width, height = (float)image->height;
    return (material_row){
        .region = {(float)image->x + material->region[0] * width,
                   (float)image->y + material->region[1] * height, material->region[2] * width,
                   material->region[3] * height},
        .columns = (float)FLECK_MAX(material->columns, 1),
        .rows = (float)FLECK_MAX(material->rows, 1),
        .frames = (float)FLECK_MAX(material->frames, 1),
        .layer = (float)image->layer,
        .uv_scale = {material->uv_scale[0], material->uv_scale[1]},
        .uv_offset = {material->uv_offset[0], material->uv_offset[1]},
        .pivot = {material->pivot[0], material->pivot[1]},
        .min_pixels = material->min_pixels,
        .snap = material->snap,
        .form = (float)material->form,
        .blend = (float)material->blend,
        .flags = (float)flags,
        .emissive = material->emissive,
        .soft = material->soft,
        .near_fade = {material->near_fade[0], material->near_fade[1]},
        .distortion = material->distortion,
        .mask_region = {(float)mask->x, (float)mask->y, (float)mask->width, (float)mask->height},
        .mask_layer = (float)mask->layer,
        .erosion_softness = FLECK_MAX(material->erosion_softness, 1e-4F),
    };
}

static bool upload_materials(fleck_gl *renderer, const fleck_draw_list *list)
{
    const gl_device *gl = &renderer->gl;
    int height = (list->material_count + MATERIALS_A_ROW - 1) / MATERIALS_A_ROW;
    size_t bytes = (size_t)height * MATERIALS_A_ROW * sizeof(material_row);
    material_row *rows = fleck_gl_reserve(renderer, &renderer->scratch, bytes);
    if (!rows)
        return false;
    memset(rows, 0, bytes);
    for (int i = 0; i < list->material_count; i++) {
        const fleck_material *material = fleck_list_material(list, i);
        gl_mesh *mesh = NULL;
        if (material->mesh) {
            mesh = find_mesh(renderer, material->mesh);
            mesh = mesh ? mesh : add_mesh(renderer, material->mesh);
            if (!mesh)
                return false;
            mesh->last_draw = renderer->draws;
        }
        rows[i] = row_of(&renderer->atlases[list->color_space], material, mesh && mesh->closed);
    }
    int width = MATERIALS_A_ROW * TEXELS_A_MATERIAL;
    fleck_gl_surface_fit(gl, &renderer->materials, width,
                         FLECK_MAX(height, renderer->materials.height), GL_RGBA32F);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_FLOAT, rows);
    fleck_gl_bind(gl, UNIT_MATERIALS, renderer->materials.texture);
    return true;
}

bool fleck_gl_upload(fleck_gl *renderer, const fleck_draw_list *list, fleck_error *error)
{
    const gl_device *gl = &renderer->gl;
    gl->BindVertexArray(renderer->particle_array);
    if (!fleck_gl_atlas_prepare(renderer, list, error))
        return false;
    if (!upload_materials(renderer, list))
        return fleck_fail_memory(error, NULL);
    if (renderer->draws > GL_STALE_DRAWS)
        fleck_gl_forget_meshes(renderer, renderer->draws - GL_STALE_DRAWS);

    // New storage each time lets the driver go on reading the last draw's.
    gl->BindBuffer(GL_ARRAY_BUFFER, renderer->records);
    gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)(list->record_count * list->record_stride),
                   list->records, GL_STREAM_DRAW);
    size_t first = SIZE_MAX, end = 0;
    for (int i = 0; list->extras && i < list->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(list, i);
        if (batch->extras) {
            first = FLECK_MIN(first, batch->first);
            end = FLECK_MAX(end, batch->first + batch->count);
        }
    }
    if (end) {
        gl->BindBuffer(GL_ARRAY_BUFFER, renderer->extras);
        gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)(end * list->extra_stride), NULL,
                       GL_STREAM_DRAW);
        gl->BufferSubData(GL_ARRAY_BUFFER, (ptrdiff_t)(first * list->extra_stride),
                          (ptrdiff_t)((end - first) * list->extra_stride),
                          fleck_list_extra(list, first));
    }
    return true;
}

void fleck_gl_point_at(fleck_gl *renderer, const fleck_draw_list *list, const fleck_batch *batch)
{
    enum { RECORDS, EXTRAS, VERTICES };
    // By location in particle.vert. The two halves of the union overlap.
    static const struct {
        int stream, parts;
        GLenum type;
        size_t offset;
    } attributes[] = {
        {RECORDS, 3, GL_FLOAT, offsetof(fleck_record, position)},
        {RECORDS, 2, GL_HALF_FLOAT, offsetof(fleck_record, size)},
        {RECORDS, 4, GL_HALF_FLOAT, offsetof(fleck_record, color)},
        {RECORDS, 2, GL_UNSIGNED_SHORT, offsetof(fleck_record, rotation)},
        {RECORDS, 1, GL_FLOAT, offsetof(fleck_record, frame)},
        {EXTRAS, 3, GL_FLOAT, offsetof(fleck_extra, pose.right)},
        {EXTRAS, 4, GL_FLOAT, offsetof(fleck_extra, pose.up)},
        {EXTRAS, 4, GL_HALF_FLOAT, offsetof(fleck_extra, segment.side)},
        {EXTRAS, 2, GL_HALF_FLOAT, offsetof(fleck_extra, segment.end_side) + sizeof(fleck_half)},
        {EXTRAS, 4, GL_HALF_FLOAT, offsetof(fleck_extra, segment.end_color)},
        {VERTICES, 3, GL_FLOAT, offsetof(fleck_mesh_vertex, position)},
        {VERTICES, 3, GL_FLOAT, offsetof(fleck_mesh_vertex, normal)},
        {VERTICES, 2, GL_FLOAT, offsetof(fleck_mesh_vertex, uv)},
    };
    const gl_device *gl = &renderer->gl;
    const fleck_mesh *source = fleck_list_material(list, batch->material)->mesh;
    const gl_mesh *mesh = source ? find_mesh(renderer, source) : NULL;
    const GLuint buffers[] = {renderer->records,
                              batch->extras && list->extras ? renderer->extras : 0,
                              mesh ? mesh->vertices : 0};
    const size_t strides[] = {list->record_stride, list->extra_stride, sizeof(fleck_mesh_vertex)};
    gl->BindVertexArray(renderer->particle_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh ? mesh->indices : 0);
    for (int i = 0; i < FLECK_COUNT_OF(attributes); i++) {
        int stream = attributes[i].stream;
        if (!buffers[stream]) {
            gl->DisableVertexAttribArray(i);
            continue;
        }
        // Neither GL 3.3 nor ES 3 has a base instance, so the offset holds it.
        uintptr_t offset =
            attributes[i].offset + (stream == VERTICES ? 0 : batch->first * strides[stream]);
        gl->BindBuffer(GL_ARRAY_BUFFER, buffers[stream]);
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribPointer(i, attributes[i].parts, attributes[i].type, 0,
                                (GLsizei)strides[stream],
                                (const void *)offset); // NOLINT(performance-no-int-to-ptr)
        gl->VertexAttribDivisor(i, stream != VERTICES);
    }
}
