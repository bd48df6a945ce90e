// Vertex buffers: the records as they are, and each mesh once.
#include "renderer.h"

#include "neutral/materials.h"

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
    size_t bytes = (size_t)(renderer->mesh_count + 1) * sizeof(gl_mesh);
    if (!fleck_buffer_reserve(&renderer->meshes, &renderer->allocator, bytes, true))
        return NULL;

    gl_mesh *copy = (gl_mesh *)renderer->meshes.data + renderer->mesh_count++;
    *copy = (gl_mesh){.id = mesh->id, .closed = fleck_mesh_is_closed(mesh)};

    gl->GenBuffers(1, &copy->vertices);
    gl->BindBuffer(GL_ARRAY_BUFFER, copy->vertices);
    gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)(mesh->vertex_count * sizeof *mesh->vertices),
                   mesh->vertices, GL_STATIC_DRAW);

    // An index buffer's binding belongs to the vertex array, which must not be the game's.
    gl->BindVertexArray(renderer->objects.particle_array);
    gl->GenBuffers(1, &copy->indices);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy->indices);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (ptrdiff_t)(mesh->index_count * sizeof *mesh->indices),
                   mesh->indices, GL_STATIC_DRAW);
    return copy;
}

const gl_mesh *fleck_gl_use_mesh(fleck_gl *renderer, const fleck_mesh *mesh)
{
    gl_mesh *copy = find_mesh(renderer, mesh);
    if (!copy)
        copy = add_mesh(renderer, mesh);
    if (copy)
        copy->last_draw = renderer->draws;
    return copy;
}

void fleck_gl_evict_meshes(fleck_gl *renderer, uint64_t before_draw)
{
    gl_mesh *meshes = renderer->meshes.data;
    for (int i = renderer->mesh_count - 1; i >= 0; i--) {
        if (meshes[i].last_draw >= before_draw)
            continue;

        renderer->gl.DeleteBuffers(1, &meshes[i].vertices);
        renderer->gl.DeleteBuffers(1, &meshes[i].indices);
        renderer->mesh_count--;
        meshes[i] = meshes[renderer->mesh_count];
    }
}

// Only the span that some batch uses.
static void upload_extras(fleck_gl *renderer, const fleck_draw_list *list)
{
    const gl_device *gl = &renderer->gl;
    size_t first = SIZE_MAX, end = 0;
    for (int i = 0; i < list->batch_count; i++) {
        const fleck_batch *batch = fleck_list_batch(list, i);
        if (batch->extras) {
            first = FLECK_MIN(first, batch->first);
            end = FLECK_MAX(end, batch->first + batch->count);
        }
    }
    if (!end)
        return;

    gl->BindBuffer(GL_ARRAY_BUFFER, renderer->objects.extras);
    gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)(end * list->extra_stride), NULL, GL_STREAM_DRAW);
    gl->BufferSubData(GL_ARRAY_BUFFER, (ptrdiff_t)(first * list->extra_stride),
                      (ptrdiff_t)((end - first) * list->extra_stride),
                      fleck_list_extra(list, first));
}

void fleck_gl_upload_records(fleck_gl *renderer, const fleck_draw_list *list)
{
    const gl_device *gl = &renderer->gl;

    // New storage each time lets the driver go on reading the last draw's.
    gl->BindBuffer(GL_ARRAY_BUFFER, renderer->objects.records);
    gl->BufferData(GL_ARRAY_BUFFER, (ptrdiff_t)(list->record_count * list->record_stride),
                   list->records, GL_STREAM_DRAW);

    if (list->extras)
        upload_extras(renderer, list);
}

enum { RECORDS, EXTRAS, VERTICES, STREAM_COUNT };

// By location in particle.vert. The two halves of the union overlap.
static const struct {
    int stream, components;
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

typedef struct vertex_stream {
    GLuint buffer; // 0 if the batch does not use it
    size_t stride, first;
} vertex_stream;

static void set_attributes(const gl_device *gl, const vertex_stream streams[STREAM_COUNT])
{
    for (int i = 0; i < FLECK_COUNT_OF(attributes); i++) {
        const vertex_stream *stream = &streams[attributes[i].stream];
        if (!stream->buffer) {
            gl->DisableVertexAttribArray(i);
            continue;
        }

        // Neither GL 3.3 nor ES 3 has a base instance, so the offset holds it.
        uintptr_t offset = attributes[i].offset + stream->first * stream->stride;
        gl->BindBuffer(GL_ARRAY_BUFFER, stream->buffer);
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribPointer(i, attributes[i].components, attributes[i].type, 0,
                                (GLsizei)stream->stride,
                                (const void *)offset); // NOLINT(performance-no-int-to-ptr)
        gl->VertexAttribDivisor(i, attributes[i].stream == VERTICES ? 0 : 1);
    }
}

void fleck_gl_draw_instances(fleck_gl *renderer, const fleck_draw_list *list,
                             const fleck_batch *batch)
{
    FLECK_ASSERT(batch->first + batch->count <= list->record_count && batch->count <= INT32_MAX);
    const gl_device *gl = &renderer->gl;
    const gl_objects *objects = &renderer->objects;
    const fleck_mesh *mesh = fleck_list_material(list, batch->material)->mesh;
    const gl_mesh *copy = mesh ? find_mesh(renderer, mesh) : NULL;
    FLECK_ASSERT(copy || !mesh);

    vertex_stream streams[STREAM_COUNT] = {{objects->records, list->record_stride, batch->first}};
    if (batch->extras && list->extras)
        streams[EXTRAS] = (vertex_stream){objects->extras, list->extra_stride, batch->first};
    if (copy)
        streams[VERTICES] = (vertex_stream){copy->vertices, sizeof(fleck_mesh_vertex), 0};

    gl->BindVertexArray(objects->particle_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy ? copy->indices : 0);
    set_attributes(gl, streams);

    if (mesh)
        gl->DrawElementsInstanced(GL_TRIANGLES, (GLsizei)mesh->index_count, GL_UNSIGNED_INT, NULL,
                                  (GLsizei)batch->count);
    else
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)batch->count);
}
