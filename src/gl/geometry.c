// Points the vertex array at a step's streams, and draws its instances.
#include "renderer.h"

// Where a stream's first element is.
typedef struct vertex_source {
    GLuint buffer;
    size_t offset;
} vertex_source;

static void set_pointer(const gl_device *gl, GLuint location,
                        const fleck_vertex_attribute *attribute, gl_pointer pointer)
{
    static const GLenum types[] = {[FLECK_ATTRIBUTE_FLOAT] = GL_FLOAT,
                                   [FLECK_ATTRIBUTE_HALF] = GL_HALF_FLOAT,
                                   [FLECK_ATTRIBUTE_UINT16] = GL_UNSIGNED_SHORT,
                                   [FLECK_ATTRIBUTE_UINT32] = GL_UNSIGNED_INT};
    const GLenum type = types[attribute->type];
    const void *offset =
        (const void *)(uintptr_t)pointer.offset; // NOLINT(performance-no-int-to-ptr)

    if (attribute->type >= FLECK_ATTRIBUTE_UINT16)
        gl->VertexAttribIPointer(location, attribute->components, type, pointer.stride, offset);
    else
        gl->VertexAttribPointer(location, attribute->components, type, 0, pointer.stride, offset);
}

// The vertex array is the renderer's alone, so only what differs from the last draw is set.
static void set_attributes(fleck_gl *renderer, const fleck_pipeline *pipeline,
                           const vertex_source sources[FLECK_STREAM_COUNT])
{
    const gl_device *gl = &renderer->gl;
    fleck_vertex_attribute attributes[FLECK_MAX_ATTRIBUTES];
    const int count = fleck_pipeline_attributes(pipeline, attributes);
    GLuint bound = 0;

    for (int i = 0; i < count; i++) {
        const fleck_vertex_attribute *attribute = &attributes[i];
        const vertex_source *source = &sources[attribute->stream];
        const gl_pointer wanted = {source->buffer, pipeline->strides[attribute->stream],
                                   attribute->ignored ? 0
                                                      : source->offset + (size_t)attribute->offset,
                                   attribute->stream != FLECK_STREAM_VERTICES};
        gl_pointer *present = &renderer->objects.pointers[i];
        if (present->buffer == wanted.buffer && present->stride == wanted.stride &&
            present->offset == wanted.offset)
            continue;

        if (!present->buffer)
            gl->EnableVertexAttribArray((GLuint)i);
        if (!present->buffer || present->per_instance != wanted.per_instance)
            gl->VertexAttribDivisor((GLuint)i, wanted.per_instance);
        if (bound != wanted.buffer)
            gl->BindBuffer(GL_ARRAY_BUFFER, wanted.buffer);
        bound = wanted.buffer;
        set_pointer(gl, (GLuint)i, attribute, wanted);
        *present = wanted;
    }
}

static void draw_indirect(fleck_gl *renderer, const fleck_plan_step *step, const gl_mesh *mesh)
{
    const gl_device *gl = &renderer->gl;
    const fleck_gpu_records *gpu = step->gpu;
    const vertex_source sources[FLECK_STREAM_COUNT] = {{(GLuint)gpu->records, 0},
                                                       {(GLuint)gpu->extras, 0},
                                                       {(GLuint)gpu->values, 0},
                                                       {mesh ? mesh->vertices : 0, 0}};
    set_attributes(renderer, &step->pipeline, sources);

    GLint before;
    gl->GetIntegerv(GL_DRAW_INDIRECT_BUFFER_BINDING, &before);
    gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, (GLuint)gpu->command);
    if (mesh) {
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        gl->DrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, (const void *)step->command_offset);
    } else {
        gl->DrawArraysIndirect(GL_TRIANGLE_STRIP, NULL);
    }
    gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, (GLuint)before);

    // These buffers may be deleted, and their names given to others.
    for (int i = 0; i < FLECK_MAX_ATTRIBUTES; i++)
        renderer->objects.pointers[i].offset = SIZE_MAX;
}

void fleck_gl_draw_instances(fleck_gl *renderer, const fleck_frame_plan *plan,
                             const fleck_plan_step *step)
{
    const gl_device *gl = &renderer->gl;
    FLECK_ASSERT(step->mesh < COUNT_IN(renderer->meshes, gl_mesh));
    const gl_mesh *mesh = step->mesh < 0 ? NULL : (gl_mesh *)renderer->meshes.data + step->mesh;

    if (step->gpu) {
        draw_indirect(renderer, step, mesh);
        return;
    }

    // Neither GL 3.3 nor ES 3 has a base instance, so the offsets hold it.
    vertex_source sources[FLECK_STREAM_COUNT] = {0};
    for (int i = 0; i < FLECK_STREAM_VERTICES; i++)
        sources[i] =
            (vertex_source){renderer->objects.streams[i],
                            (step->first - plan->streams[i].first) * step->pipeline.strides[i]};
    if (mesh)
        sources[FLECK_STREAM_VERTICES].buffer = mesh->vertices;
    set_attributes(renderer, &step->pipeline, sources);

    if (mesh) {
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->indices);
        gl->DrawElementsInstanced(GL_TRIANGLES, (GLsizei)step->index_count, GL_UNSIGNED_INT, NULL,
                                  (GLsizei)step->count);
    } else {
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)step->count);
    }
}
