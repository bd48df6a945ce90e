// The renderer's life.
#include "renderer.h"

#include <string.h>

void *fleck_gl_reserve(fleck_gl *renderer, fleck_buffer *buffer, size_t bytes)
{
    if (bytes <= buffer->bytes)
        return buffer->data;
    bytes = FLECK_MAX(bytes, buffer->bytes * 2);
    void *data = fleck_allocate(&renderer->allocator, bytes);
    if (!data)
        return NULL;
    if (buffer->data)
        memcpy(data, buffer->data, buffer->bytes);
    fleck_release(&renderer->allocator, buffer->data, buffer->bytes);
    *buffer = (fleck_buffer){.data = data, .bytes = bytes};
    return data;
}

fleck_gl *fleck_gl_create(fleck_gl_loader *loader, const fleck_allocator *allocator,
                          fleck_error *error)
{
    gl_device device;
    if (!loader) {
        fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL,
                   "the renderer needs a loader, such as SDL_GL_GetProcAddress");
        return NULL;
    }
    if (!fleck_gl_device_open(&device, loader, error))
        return NULL;
    fleck_gl *renderer = fleck_allocate(allocator, sizeof *renderer);
    if (!renderer) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }
    *renderer = (fleck_gl){.gl = device};
    if (allocator)
        renderer->allocator = *allocator;
    const gl_device *gl = &renderer->gl;
    gl->GenVertexArrays(1, &renderer->particle_array);
    gl->GenVertexArrays(1, &renderer->empty_array);
    gl->GenBuffers(1, &renderer->records);
    gl->GenBuffers(1, &renderer->extras);
    gl->GenFramebuffers(1, &renderer->framebuffer);

    // A driver that cannot compile the shaders is found out now, and not in the middle of a game.
    gl_state state;
    fleck_gl_enter(gl, &state);
    GLuint program = fleck_gl_use_particles(renderer, 0, error);
    fleck_gl_leave(gl, &state);
    if (program)
        return renderer;
    fleck_gl_destroy(renderer);
    return NULL;
}

void fleck_gl_destroy(fleck_gl *renderer)
{
    if (!renderer)
        return;
    const gl_device *gl = &renderer->gl;
    fleck_allocator allocator = renderer->allocator;
    fleck_gl_forget_meshes(renderer, UINT64_MAX);
    for (int i = 0; i < SHADER_VARIANTS; i++)
        gl->DeleteProgram(renderer->particle_programs[i]);
    for (int i = 0; i < SCREEN_PASSES; i++)
        gl->DeleteProgram(renderer->screen_programs[i]);
    gl->DeleteVertexArrays(2, (GLuint[]){renderer->particle_array, renderer->empty_array});
    gl->DeleteBuffers(2, (GLuint[]){renderer->records, renderer->extras});
    gl->DeleteFramebuffers(1, &renderer->framebuffer);
    gl->DeleteTextures(8, (GLuint[]){renderer->atlases[0].texture, renderer->atlases[1].texture,
                                     renderer->materials.texture, renderer->scene_color.texture,
                                     renderer->scene_depth.texture, renderer->sums[0].texture,
                                     renderer->sums[1].texture, renderer->sums[2].texture});
    const fleck_buffer buffers[] = {renderer->atlases[0].entries, renderer->atlases[1].entries,
                                    renderer->meshes, renderer->scratch};
    for (int i = 0; i < FLECK_COUNT_OF(buffers); i++)
        fleck_release(&allocator, buffers[i].data, buffers[i].bytes);
    fleck_release(&allocator, renderer, sizeof *renderer);
}

void fleck_gl_measure(const fleck_gl *renderer, fleck_gl_stats *stats)
{
    fleck_gl_stats ours = {sizeof ours, renderer->draw_calls, 0,
                           renderer->gl.GetString(GL_RENDERER)};
    for (int i = 0; i < 2; i++) {
        const gl_atlas *atlas = &renderer->atlases[i];
        ours.atlas_bytes += (size_t)atlas->side * (size_t)atlas->side * (size_t)atlas->layers * 4;
    }
    fleck_adopt(stats, stats->size, &ours);
}
