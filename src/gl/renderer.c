// Creates and destroys the renderer, and brackets each of its calls.
#include "renderer.h"

#include <stdarg.h>
#include <stdio.h>

void fleck_gl_warn(const fleck_gl_options *options, const char *format, ...)
{
    if (!options || !options->warn)
        return;

    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    options->warn(options->warn_user, "", message);
}

void fleck_gl_release_storage(fleck_gl *renderer)
{
    const gl_device *gl = &renderer->gl;
    gl_objects *objects = &renderer->objects;

    fleck_gl_delete_meshes(renderer);
    fleck_planner_reset(renderer->planner, NULL);

    gl->DeleteTextures(COLOR_SPACES, objects->atlases);
    for (int i = 0; i < COLOR_SPACES; i++)
        objects->atlases[i] = 0;
    for (int i = 0; i < FLECK_SUM_COUNT; i++)
        fleck_gl_texture_release(gl, &objects->sums[i]);
    fleck_gl_texture_release(gl, &objects->table);
    fleck_gl_texture_release(gl, &objects->scene_color.texture);
    fleck_gl_texture_release(gl, &objects->scene_depth.texture);
}

bool fleck_gl_enter(const fleck_gl *renderer, gl_state *state, int draw_buffers,
                    const fleck_gl_options *options, fleck_error *error)
{
    const gl_device *gl = &renderer->gl;
    GLenum pending = renderer->abandoned ? GL_CONTEXT_LOST : fleck_gl_take_error(gl);
    if (pending == GL_CONTEXT_LOST) {
        fleck_gl_fail(pending, "", error);
        return false;
    }
    if (pending != GL_NO_ERROR)
        fleck_gl_warn(options, "%s was pending from the game's own calls, and has been cleared",
                      fleck_gl_error_name(pending));

    fleck_gl_save_state(gl, state, draw_buffers);
    return true;
}

bool fleck_gl_leave(fleck_gl *renderer, const gl_state *state, bool succeeded, const char *action,
                    fleck_error *error)
{
    GLenum code = fleck_gl_take_error(&renderer->gl);
    if (succeeded && code != GL_NO_ERROR)
        succeeded = fleck_gl_fail(code, action, error);

    // GL does not say which call failed, so no upload can be trusted.
    if (!succeeded)
        fleck_gl_release_storage(renderer);

    fleck_gl_restore_state(&renderer->gl, state);
    return succeeded;
}

void fleck_gl_enter_stateless(fleck_gl *renderer, gl_state *state, const fleck_gl_frame *frame)
{
    fleck_gl_assume_state(&renderer->gl, state, frame);
    renderer->gl.unchecked = true;
}

bool fleck_gl_leave_stateless(fleck_gl *renderer, bool succeeded)
{
    gl_device *gl = &renderer->gl;
    gl->unchecked = false;
    if (!succeeded)
        fleck_gl_release_storage(renderer);

    // The game must not change the renderer's vertex array, and its next clear needs the mask.
    gl->BindVertexArray(0);
    gl->DepthMask(1);
    return succeeded;
}

static bool create_objects(fleck_gl *renderer, fleck_error *error)
{
    const gl_device *gl = &renderer->gl;
    gl_objects *objects = &renderer->objects;
    gl_state state;
    if (!fleck_gl_enter(renderer, &state, 1, NULL, error))
        return false;

    gl->GenVertexArrays(1, &objects->particle_array);
    gl->GenVertexArrays(1, &objects->empty_array);
    gl->GenBuffers(FLECK_COUNT_OF(objects->streams), objects->streams);
    gl->GenBuffers(1, &objects->game_uniforms);
    gl->GenFramebuffers(1, &objects->framebuffer);

    // With it, the game's depth texture reads the same whatever its filter and compare mode.
    gl->GenSamplers(1, &objects->depth_sampler);
    gl->SamplerParameteri(objects->depth_sampler, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->SamplerParameteri(objects->depth_sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);

    // A driver that cannot compile the shaders is found out now, and not in the middle of a game.
    bool compiled = fleck_gl_find_program(renderer, &(fleck_pipeline){0}, error) != NULL;
    return fleck_gl_leave(renderer, &state, compiled, "create the renderer", error);
}

static void delete_objects(fleck_gl *renderer)
{
    const gl_device *gl = &renderer->gl;
    const gl_objects *objects = &renderer->objects;

    fleck_gl_release_storage(renderer);
    fleck_gl_delete_programs(renderer, 0);

    gl->DeleteVertexArrays(1, &objects->particle_array);
    gl->DeleteVertexArrays(1, &objects->empty_array);
    gl->DeleteBuffers(FLECK_COUNT_OF(objects->streams), objects->streams);
    gl->DeleteBuffers(1, &objects->game_uniforms);
    gl->DeleteFramebuffers(1, &objects->framebuffer);
    gl->DeleteSamplers(1, &objects->depth_sampler);
}

void fleck_gl_abandon(fleck_gl *renderer)
{
    if (!renderer)
        return;

    if (renderer->planner)
        fleck_planner_reset(renderer->planner, NULL);
    renderer->programs.used = renderer->meshes.used = 0;
    renderer->objects = (gl_objects){0};
    renderer->abandoned = true;
    renderer->generation++;
}

static const fleck_shader_set *shaders_for(const gl_device *gl)
{
#ifdef __EMSCRIPTEN__
    (void)gl; // a page need not download the desktop's
    return fleck_shaders_essl();
#else
    return fleck_gl_has(gl, FEATURE_DESKTOP) ? fleck_shaders_glsl() : fleck_shaders_essl();
#endif
}

// One planner serves every context, so that the game's shaders outlive theirs.
static bool fit_planner(fleck_gl *renderer, fleck_error *error)
{
    const gl_device *gl = &renderer->gl;
    const fleck_plan_device device = {.size = sizeof device,
                                      .shaders = shaders_for(gl),
                                      .max_side = gl->max_side,
                                      .max_layers = gl->max_layers};

    if (renderer->planner)
        fleck_planner_reset(renderer->planner, &device);
    else
        renderer->planner = fleck_planner_create(&device, &renderer->allocator, error);
    return renderer->planner != NULL;
}

bool fleck_gl_rebuild(fleck_gl *renderer, fleck_gl_loader *loader, fleck_error *error)
{
    if (!renderer)
        return fleck_fail(error, FLECK_ERROR_ARGUMENT, NULL, NULL, "rebuilding needs a renderer");

    fleck_gl_abandon(renderer);
    if (!fleck_gl_device_open(&renderer->gl, loader, error) || !fit_planner(renderer, error))
        return false;

    renderer->abandoned = false;
    if (create_objects(renderer, error))
        return true;

    delete_objects(renderer);
    fleck_gl_abandon(renderer);
    return false;
}

fleck_gl *fleck_gl_create(fleck_gl_loader *loader, const fleck_allocator *allocator,
                          fleck_error *error)
{
    fleck_gl *renderer = fleck_allocate(allocator, sizeof *renderer);
    if (!renderer) {
        fleck_fail_memory(error, NULL);
        return NULL;
    }

    *renderer = (fleck_gl){.abandoned = true};
    if (allocator)
        renderer->allocator = *allocator;
    if (fleck_gl_rebuild(renderer, loader, error))
        return renderer;

    fleck_gl_destroy(renderer);
    return NULL;
}

void fleck_gl_destroy(fleck_gl *renderer)
{
    if (!renderer)
        return;
    if (!renderer->abandoned)
        delete_objects(renderer);

    fleck_allocator allocator = renderer->allocator;
    fleck_planner_destroy(renderer->planner);
    fleck_buffer_release(&renderer->meshes, &allocator);
    fleck_buffer_release(&renderer->programs, &allocator);
    fleck_release(&allocator, renderer, sizeof *renderer);
}

void fleck_gl_measure(const fleck_gl *renderer, fleck_gl_stats *stats)
{
    fleck_render_stats planned = {.size = sizeof planned};
    fleck_planner_measure(renderer->planner, &planned);
    const fleck_gl_stats ours = {.size = sizeof ours,
                                 .draw_calls = planned.draw_calls,
                                 .atlas_bytes = planned.atlas_bytes,
                                 .device = renderer->gl.name,
                                 .scaled_textures = planned.scaled_textures,
                                 .uploaded_bytes = planned.uploaded_bytes,
                                 .programs = renderer->compiled_programs};

    // The caller's struct may be of an older release, and keeps its own size.
    fleck_adopt(stats, stats->size, &ours);
}
